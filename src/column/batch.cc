#include "beehaul/batch.h"

#include <array>

namespace beehaul {

Storage StorageOf(const Type& type) {
  switch (type.kind) {
    case TypeKind::kFloat:
    case TypeKind::kDouble:
      return Storage::kReal;
    case TypeKind::kDecimal:
      return type.precision > kMaxNarrowDecimalPrecision ? Storage::kWideDecimal
                                                         : Storage::kInteger;
    case TypeKind::kString:
    case TypeKind::kChar:
    case TypeKind::kVarchar:
    case TypeKind::kBinary:
      return Storage::kText;
    case TypeKind::kTimestamp:
      return Storage::kTimestamp;
    case TypeKind::kStruct:
      return Storage::kStruct;
    case TypeKind::kList:
    case TypeKind::kMap:
      return Storage::kRepeated;
    case TypeKind::kUnion:
      return Storage::kUnion;
    default:
      return Storage::kInteger;
  }
}

std::string_view EmptyText() {
  static constexpr std::array<char, kBufferPadding> kPadding{};
  return {kPadding.data(), 0};
}

}  // namespace beehaul
