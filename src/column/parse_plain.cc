// The spellings that nearly every value has, read eight bytes at a time. Whatever these functions
// accept, ValueParser::Parse() accepts too, with the same result, even for a guessed type.

#include <algorithm>
#include <bit>
#include <cstring>

#include "column/calendar.h"
#include "column/inference.h"
#include "column/number_text.h"
#include "column/parse.h"

namespace beehaul {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint64_t kEachByte = 0x0101010101010101;

// Eight bytes, with each digit turned into its value.
inline uint64_t LoadDigits(const char* text) {
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof word);
  return word ^ (kEachByte * '0');
}

// The top bit of each byte that is not a digit's value, and perhaps of the one after non-ASCII.
inline uint64_t NonDigits(uint64_t word) {
  return ((word + (kEachByte * 0x76)) | word) & (kEachByte * 0x80);
}

// Leaves in each byte the two-digit number that starts there.
inline uint64_t DigitPairs(uint64_t word) { return (word * 10) + (word >> 8); }

inline uint64_t EightDigits(uint64_t word) {
  word = ((DigitPairs(word) & 0x00FF00FF00FF00FF) * ((100 << 16) + 1)) >> 16;
  return ((word & 0x0000FFFF0000FFFF) * ((uint64_t{10'000} << 32) + 1)) >> 32;
}

struct PlainNumber {
  uint64_t digits = 0;
  unsigned scale = 0;
  bool negative = false;
};

// `mark` is 0 where no fraction is plain.
[[gnu::noinline]] bool ReadLongPlainNumber(std::string_view text, char mark, PlainNumber& number) {
  if (text.empty() || text.size() > kMaxGuessedIntegerDigits) return false;
  if (text[0] == '0' && (mark == 0 || text[1] != mark)) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto digit = static_cast<uint8_t>(text[i] - '0');
    if (digit <= 9) {
      number.digits = (number.digits * 10) + digit;
    } else if (mark != 0 && text[i] == mark && number.scale == 0 && i + 1 < text.size()) {
      number.scale = text.size() - i - 1;
    } else {
      return false;
    }
  }
  return true;
}

template <bool kFraction, bool kSigned = false>
inline bool ReadPlainNumber(std::string_view text, char mark, PlainNumber& number) {
  if constexpr (!kSigned) {
    if (*text.data() == '-') return ReadPlainNumber<kFraction, true>(text, mark, number);
  }
  number.negative = kSigned;
  const char* start = text.data() + (number.negative ? 1 : 0);
  const size_t length = text.size() - (number.negative ? 1 : 0);
  if (length - 1 >= 8) [[unlikely]] {
    PlainNumber longer = number;  // a copy, so that `number` can stay in registers
    const bool read = !text.empty() && ReadLongPlainNumber({start, length}, mark, longer);
    number = longer;
    return read;
  }
  const uint64_t loaded = LoadDigits(start);
  uint64_t word = loaded << (64 - (8 * length));
  const uint64_t others = NonDigits(word);
  size_t whole = length;
  if (others != 0) {
    if constexpr (!kFraction) return false;
    const int at = std::countr_zero(others) - 7;
    if ((others & (others - 1)) != 0 || at == 56 || mark == 0 ||
        static_cast<char>((word >> at) ^ '0') != mark) {
      return false;
    }
    const uint64_t before = (uint64_t{1} << at) - 1;
    word = ((word & before) << 8) | (word & (~before << 8));
    number.scale = 7 - (at / 8);
    whole -= number.scale + 1;
  }
  number.digits = EightDigits(word);
  const uint64_t zero_first = (loaded & 0xFF) | (whole <= 1 ? 1 : 0);
  return zero_first != 0;
}

template <typename Integer>
inline Integer WithSign(Integer magnitude, bool negative) {
  const Integer mask = -static_cast<Integer>(negative);
  return (magnitude ^ mask) - mask;
}

template <typename Unscaled>
inline bool ReadPlainDecimal(std::string_view text, char mark, unsigned precision, unsigned scale,
                             Unscaled& value) {
  PlainNumber number;
  if (!ReadPlainNumber<true>(text, mark, number) || number.scale > scale) return false;
  const unsigned missing = scale - number.scale;
  if (number.digits >= static_cast<uint64_t>(kPowersOfTen[std::min(precision - missing, 18U)])) {
    return false;
  }
  value = WithSign(static_cast<int64_t>(number.digits), number.negative) *
          static_cast<Unscaled>(kPowersOfTen[missing]);
  return true;
}

// Both operands are exact, so the one division rounds correctly.
template <typename Real>
inline bool ReadPlainReal(std::string_view text, char mark, double& value) {
  constexpr int kDigits = std::numeric_limits<Real>::digits10;
  PlainNumber number;
  if (!ReadPlainNumber<true>(text, mark, number) || number.scale > kDigits ||
      number.digits >= static_cast<uint64_t>(kPowersOfTen[kDigits])) {
    return false;
  }
  const Real real = static_cast<Real>(static_cast<int64_t>(number.digits)) /
                    static_cast<Real>(static_cast<int64_t>(kPowersOfTen[number.scale]));
  value = number.negative ? -real : real;
  return true;
}

constexpr int kFirstTabledYear = 1800;
constexpr unsigned kTabledMonths = 400 * 12;
constexpr std::array<int32_t, kTabledMonths + 1> kMonthStarts = [] {
  std::array<int32_t, kTabledMonths + 1> starts{};
  for (unsigned i = 0; i <= kTabledMonths; ++i) {
    const int year = kFirstTabledYear + static_cast<int>(i / 12);
    starts[i] = static_cast<int32_t>(DaysFromCivil({year, (i % 12) + 1, 1}));
  }
  return starts;
}();

// YYYY-MM-DD
inline bool ReadPlainDate(const char* text, int64_t& days) {
  constexpr uint64_t kDashes = 0xFF0000FF00000000;
  const uint64_t head = LoadDigits(text) ^ (kDashes & (kEachByte * ('-' ^ '0')));
  const uint64_t tail = LoadDigits(text + 8) & 0xFFFF;
  if ((NonDigits(head) | NonDigits(tail) | (head & kDashes)) != 0) return false;
  const uint64_t pairs = DigitPairs(head);
  const uint64_t year = ((pairs & 0xFF) * 100) + ((pairs >> 16) & 0xFF) - kFirstTabledYear;
  const uint64_t month = ((pairs >> 40) & 0xFF) - 1;
  const auto day = static_cast<int64_t>(DigitPairs(tail) & 0xFF);
  if (year >= kTabledMonths / 12 || month >= 12 || day == 0) return false;
  const int32_t* start = &kMonthStarts[(year * 12) + month];
  days = start[0] + day - 1;
  return days < start[1];
}

// YYYY-MM-DD HH:MM:SS[.fffffffff], or with T
inline bool ReadPlainTimestamp(std::string_view text, int64_t& seconds, int32_t& nanos) {
  constexpr size_t kWhole = 19;
  constexpr uint64_t kColons = 0x0000FF0000FF0000;
  int64_t days = 0;
  if (text.size() < kWhole || text.size() > kWhole + 10 || !ReadPlainDate(text.data(), days) ||
      (text[10] != ' ' && text[10] != 'T')) {
    return false;
  }
  const uint64_t time = LoadDigits(text.data() + 11) ^ (kColons & (kEachByte * (':' ^ '0')));
  const auto part = [pairs = DigitPairs(time)](int at) { return int64_t((pairs >> at) & 0xFF); };
  if ((NonDigits(time) | (time & kColons)) != 0 || part(0) > 23 || part(24) > 59 || part(48) > 59) {
    return false;
  }
  seconds = (days * kSecondsPerDay) + (part(0) * 3600) + (part(24) * 60) + part(48);
  nanos = 0;
  if (text.size() == kWhole) return true;
  if (text[kWhole] != '.' || text.size() == kWhole + 1) return false;
  for (const char c : text.substr(kWhole + 1)) {
    if (c < '0' || c > '9') return false;
    nanos = (nanos * 10) + (c - '0');
  }
  nanos *= static_cast<int32_t>(kPowersOfTen[kWhole + 10 - text.size()]);
  return true;
}

// 0 where even 1.5 must be looked at twice.
char PlainMark(DecimalMark mark) {
  if (mark == DecimalMark::kUnknown) return 0;
  return mark == DecimalMark::kComma ? ',' : '.';
}

}  // namespace

void ValueParser::ParsePlain(std::span<const std::string_view> texts, Column& column,
                             size_t first_row, std::vector<uint32_t>& others) const {
  const auto each = [&](auto read) {
    for (size_t i = 0; i < texts.size(); ++i) {
      if (!read(texts[i], first_row + i)) [[unlikely]] {
        others.push_back(static_cast<uint32_t>(i));
      }
    }
  };
  using Text = std::string_view;
  int64_t* integers = column.integers.data();
  const char mark = PlainMark(spelling_.decimal_mark);
  const auto each_decimal = [&](auto* values) {
    each([=, precision = type_.precision, scale = type_.scale](Text text, size_t row) {
      return ReadPlainDecimal(text, mark, precision, scale, values[row]);
    });
  };
  const bool iso_first = spelling_.date_pattern.empty() && spelling_.timestamp_pattern.empty() &&
                         !(spelling_.guessed && spelling_.offsets);
  switch (type_.kind) {
    case TypeKind::kBoolean:
      return each([=](Text text, size_t row) {
        integers[row] = text.size() == 4 ? 1 : 0;
        return text == "true" || text == "false";
      });
    case TypeKind::kDecimal:
      return storage_ == Storage::kInteger ? each_decimal(integers)
                                           : each_decimal(column.wide_decimals.data());
    case TypeKind::kFloat:
      return each([=, reals = column.reals.data()](Text text, size_t row) {
        return ReadPlainReal<float>(text, mark, reals[row]);
      });
    case TypeKind::kDouble:
      return each([=, reals = column.reals.data()](Text text, size_t row) {
        return ReadPlainReal<double>(text, mark, reals[row]);
      });
    case TypeKind::kDate:
      return each([=](Text text, size_t row) {
        return iso_first && text.size() == 10 && ReadPlainDate(text.data(), integers[row]);
      });
    case TypeKind::kTimestamp:
      return each([=, nanos = column.nanos.data()](Text text, size_t row) {
        return iso_first && ReadPlainTimestamp(text, integers[row], nanos[row]);
      });
    default:
      return each([=, largest = static_cast<uint64_t>(LargestInteger())](Text text, size_t row) {
        PlainNumber number;
        if (!ReadPlainNumber<false>(text, 0, number)) return false;
        integers[row] = WithSign(static_cast<int64_t>(number.digits), number.negative);
        return number.digits <= largest;
      });
  }
}

}  // namespace beehaul
