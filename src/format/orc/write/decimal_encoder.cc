#include "format/orc/write/decimal_encoder.h"

#include <algorithm>
#include <optional>

#include "format/orc/decimal_text.h"
#include "format/orc/write/bits.h"
#include "format/orc/write/integer_runs.h"
#include "format/orc/write/scans.h"

namespace beehaul::orc {
namespace {

constexpr size_t kLongestVarint = 19;

// Gives each seven of the low 56 bits a byte.
template <int kMostBytes>
uint64_t SpreadSevens(uint64_t bits) {
  if (kMostBytes > 4) bits = (bits & 0x0FFFFFFF) | ((bits >> 28 & 0x0FFFFFFF) << 32);
  if (kMostBytes > 2) bits += 3 * (bits & 0x0FFFC0000FFFC000);
  return bits + (bits & 0x3F803F803F803F80);
}

// Has no branch, since the lengths in a column of amounts cannot be predicted.
template <int kMostBytes>
char* PutShortVarint(uint64_t value, char* out) {
  static constexpr uint64_t kContinued[] = {
      0, 0x80, 0x8080, 0x808080, 0x80808080, 0x8080808080, 0x808080808080, 0x80808080808080};
  const uint64_t spread = SpreadSevens<kMostBytes>(value);
  const size_t last = kMostBytes == 2 ? (value > 0x7F ? 1 : 0) : (BitsOf(spread | 1) - 1) / 8;
  PutWord(spread | kContinued[last], out);
  return out + last + 1;
}

template <int kMostBytes>
char* PutShortVarints(std::span<const int64_t> values, char* out) {
  for (const int64_t value : values) out = PutShortVarint<kMostBytes>(ToZigzag(value), out);
  return out;
}

char* PutWideVarint(Int128 value, char* out) {
  __extension__ using Unsigned = unsigned __int128;
  Unsigned rest = (static_cast<Unsigned>(value) << 1) ^ static_cast<Unsigned>(value >> 127);
  for (; rest >> 56 != 0; rest >>= 56, out += 8) {
    PutWord(SpreadSevens<8>(static_cast<uint64_t>(rest)) | 0x8080808080808080, out);
  }
  return PutShortVarint<8>(static_cast<uint64_t>(rest), out);
}

char* PutVarints(std::span<const int64_t> values, int bits, char* out) {
  if (bits <= 7) {
    for (size_t i = 0; i < values.size(); ++i) out[i] = static_cast<char>(ToZigzag(values[i]));
    return out + values.size();
  }
  if (bits <= 14) return PutShortVarints<2>(values, out);
  if (bits <= 28) return PutShortVarints<4>(values, out);
  if (bits <= 56) return PutShortVarints<8>(values, out);
  for (const int64_t value : values) out = PutWideVarint(value, out);
  return out;
}

template <typename Unscaled>
void FinishDecimals(std::span<const Unscaled> values, std::string_view varints, Int128 least,
                    Int128 most, std::optional<Int128> sum, const ColumnPlan& column,
                    const OrcOptions& options, ColumnSlice& out) {
  const int scale = column.type->scale;
  out.data = Piece(varints, options);
  Bytes scales;
  AppendRepeatedInteger(scale, values.size(), Signedness::kSigned, scales);
  out.extra = Piece(View(scales), options);
  out.statistics.typed = DecimalStatistics{DecimalText({least, scale}), DecimalText({most, scale}),
                                           sum ? DecimalText({*sum, scale}) : std::nullopt};
  if (!column.bloom) return;
  for (const Unscaled value : values) {
    if (const auto text = DecimalText({value, scale})) out.bloom.Add(*text);
  }
}

}  // namespace

void EncodeDecimals(std::span<const int64_t> values, const ColumnPlan& column, const FilePlan& plan,
                    ColumnSlice& out) {
  const Extent extent = ExtentOf(values);
  const int bits = BitsOf(ToZigzag(extent.least) | ToZigzag(extent.most));
  Bytes room(values.size() * ((bits / 7) + 1));
  const char* end = PutVarints(values, bits, room.data());
  FinishDecimals(values, {room.data(), end}, extent.least, extent.most, ExactSum(values, extent),
                 column, plan.options, out);
}

void EncodeDecimals(std::span<const Int128> values, const ColumnPlan& column, const FilePlan& plan,
                    ColumnSlice& out) {
  // A wide type mostly holds small values.
  if (std::ranges::all_of(values, [](Int128 v) { return v == static_cast<int64_t>(v); })) {
    Buffer<int64_t> narrow(values.size());
    std::ranges::transform(values, narrow.begin(),
                           [](Int128 v) { return static_cast<int64_t>(v); });
    EncodeDecimals(std::span<const int64_t>(narrow), column, plan, out);
    return;
  }
  Bytes room(values.size() * kLongestVarint);
  char* end = room.data();
  Int128 least = values[0];
  Int128 most = values[0];
  Int128 sum = 0;
  bool overflowed = false;
  for (const Int128 value : values) {
    end = PutWideVarint(value, end);
    least = std::min(least, value);
    most = std::max(most, value);
    overflowed |= __builtin_add_overflow(sum, value, &sum);
  }
  FinishDecimals(values, {room.data(), end}, least, most,
                 overflowed ? std::nullopt : std::optional(sum), column, plan.options, out);
}

}  // namespace beehaul::orc
