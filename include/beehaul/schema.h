#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace beehaul {

enum class TypeKind : uint8_t {
  kBoolean,
  kTinyint,
  kSmallint,
  kInt,
  kBigint,
  kFloat,
  kDouble,
  kDecimal,
  kString,
  kChar,
  kVarchar,
  kBinary,
  kDate,
  kTimestamp,
  kStruct,
  kList,
  kMap,
  kUnion,
};

inline constexpr int kMaxDecimalPrecision = 38;
/// Decimals of up to this many digits are held in 64 bits.
inline constexpr int kMaxNarrowDecimalPrecision = 18;
inline constexpr int kMaxTypeDepth = 100;

struct Field;

/// A Hive type.
struct Type {
  TypeKind kind = TypeKind::kString;
  int precision = 0;  ///< decimal
  int scale = 0;      ///< decimal
  int length = 0;     ///< char and varchar, in characters
  /// A struct's fields; unnamed, a list's element, a map's key and value, a union's choices.
  std::vector<Field> children;

  static Type Decimal(int precision, int scale);
  /// Reads Hive's syntax: "decimal(15,2)", "array<int>". Throws a usage Error.
  static Type Parse(std::string_view text);
  /// Hive's syntax, in lower case.
  std::string ToString() const;

  bool operator==(const Type& other) const;
};

struct Field {
  std::string name;
  Type type;

  bool operator==(const Field& other) const = default;
};

/// The columns of a table or file, in order.
struct Schema {
  std::vector<Field> fields;

  /// Reads Hive's syntax: "id int, `first name` string". Throws a usage Error.
  static Schema Parse(std::string_view text);
  /// Text that Parse() reads back.
  std::string ToString() const;

  bool operator==(const Schema& other) const = default;
};

}  // namespace beehaul
