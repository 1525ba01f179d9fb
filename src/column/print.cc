#include "column/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include "column/calendar.h"

namespace beehaul {
namespace {

// More than any number, date or timestamp takes.
constexpr size_t kScalarRoom = 64;

// Lets `write` fill the end of `out`; it returns where it stopped.
template <typename Write>
void AppendScalar(Bytes& out, Write write) {
  char* const stop = write(out.extend(kScalarRoom));
  out.resize(static_cast<size_t>(stop - out.data()));
}

char* PutText(std::string_view text, char* at) { return std::copy(text.begin(), text.end(), at); }

// The last `count` digits of `value`, with leading zeros.
char* PutDigits(uint64_t value, int count, char* at) {
  for (int i = count - 1; i >= 0; --i, value /= 10) at[i] = static_cast<char>('0' + value % 10);
  return at + count;
}

char* PutMagnitude(uint64_t value, char* at) { return std::to_chars(at, at + 20, value).ptr; }

__extension__ using WideMagnitude = unsigned __int128;

char* PutMagnitude(WideMagnitude value, char* at) {
  constexpr uint64_t kNineteenDigits = 10'000'000'000'000'000'000U;
  if (value <= UINT64_MAX) return PutMagnitude(static_cast<uint64_t>(value), at);
  at = PutMagnitude(value / kNineteenDigits, at);
  return PutDigits(static_cast<uint64_t>(value % kNineteenDigits), 19, at);
}

template <typename Unsigned, typename Signed>
char* PutDecimal(Signed unscaled, int scale, char* at) {
  auto magnitude = static_cast<Unsigned>(unscaled);
  if (unscaled < 0) {
    *at++ = '-';
    magnitude = 0 - magnitude;
  }
  char* stop = PutMagnitude(magnitude, at);
  if (scale <= 0) return stop;
  if (const ptrdiff_t missing = scale + 1 - (stop - at); missing > 0) {
    std::copy_backward(at, stop, stop + missing);
    std::fill_n(at, missing, '0');
    stop += missing;
  }
  char carried = '.';
  for (char* digit = stop - scale; digit <= stop; ++digit) std::swap(carried, *digit);
  return stop + 1;
}

// Java's layout: plain from 0.001 up to 10,000,000, else "1.0E10"; always a digit after the point.
template <typename Real>
char* PutReal(Real value, char* at) {
  if (std::isnan(value)) return PutText("NaN", at);
  if (std::isinf(value)) return PutText(value < 0 ? "-Infinity" : "Infinity", at);

  const Real size = std::abs(value);
  const bool plain = size == 0 || (size >= static_cast<Real>(1e-3) && size < 10'000'000);
  const auto layout = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* const stop = std::to_chars(at, at + kScalarRoom / 2, value, layout).ptr;
  char* mark = plain ? stop : std::find(at, stop, 'e');
  int exponent = 0;
  if (!plain) std::from_chars(mark + (mark[1] == '+' ? 2 : 1), stop, exponent);
  if (std::find(at, mark, '.') == mark) mark = PutText(".0", mark);
  if (plain) return mark;
  *mark++ = 'E';
  return std::to_chars(mark, mark + 8, exponent).ptr;
}

char* PutDate(int64_t days, char* at) {
  // Other people's files hold years far beyond the calendar's range, which repeats every 400.
  constexpr int64_t kDaysPerCycle = 146'097;
  const CivilDate date = CivilFromDays(days % kDaysPerCycle);
  const int64_t signed_year = date.year + days / kDaysPerCycle * 400;
  if (signed_year < 0) *at++ = '-';
  const auto year = static_cast<uint64_t>(std::abs(signed_year));
  at = year <= 9999 ? PutDigits(year, 4, at) : PutMagnitude(year, at);
  *at++ = '-';
  at = PutDigits(static_cast<uint64_t>(date.month), 2, at);
  *at++ = '-';
  return PutDigits(static_cast<uint64_t>(date.day), 2, at);
}

char* PutTimestamp(int64_t seconds, int32_t nanos, char* at) {
  const int64_t remainder = seconds % kSecondsPerDay;
  const auto clock = static_cast<uint64_t>(remainder < 0 ? remainder + kSecondsPerDay : remainder);
  at = PutDate(DayOfSecond(seconds), at);
  *at++ = ' ';
  at = PutDigits(clock / 3600, 2, at);
  *at++ = ':';
  at = PutDigits(clock / 60 % 60, 2, at);
  *at++ = ':';
  at = PutDigits(clock % 60, 2, at);
  if (nanos == 0) return at;
  *at++ = '.';
  at = PutDigits(static_cast<uint64_t>(nanos), 9, at);
  while (at[-1] == '0') --at;
  return at;
}

void AppendWord(std::string_view word, Bytes& out) { out.append(word); }

void PrintBoolean(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  AppendWord(column.integers[row] != 0 ? "true" : "false", out);
}

void PrintInteger(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  AppendScalar(out, [&](char* at) { return std::to_chars(at, at + 20, column.integers[row]).ptr; });
}

template <typename Real>
void PrintReal(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  AppendScalar(out, [&](char* at) { return PutReal(static_cast<Real>(column.reals[row]), at); });
}

void PrintNarrowDecimal(const Type& type, const Column& column, size_t row, Bytes& out) {
  AppendScalar(
      out, [&](char* at) { return PutDecimal<uint64_t>(column.integers[row], type.scale, at); });
}

void PrintWideDecimal(const Type& type, const Column& column, size_t row, Bytes& out) {
  AppendScalar(out, [&](char* at) {
    return PutDecimal<WideMagnitude>(column.wide_decimals[row], type.scale, at);
  });
}

void PrintText(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  out.append(column.texts[row]);
}

void PrintDate(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  AppendScalar(out, [&](char* at) { return PutDate(column.integers[row], at); });
}

void PrintTimestamp(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  AppendScalar(out,
               [&](char* at) { return PutTimestamp(column.integers[row], column.nanos[row], at); });
}

void AppendJsonString(std::string_view text, Bytes& out) {
  constexpr std::string_view kSpecial = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  out.push_back('"');
  for (const char c : text) {
    if (const size_t special = kSpecial.find(c); special != std::string_view::npos) {
      out.push_back('\\');
      out.push_back(kLetters[special]);
    } else if (static_cast<unsigned char>(c) < ' ') {
      AppendWord(fmt::format("\\u{:04x}", static_cast<unsigned char>(c)), out);
    } else {
      out.push_back(c);
    }
  }
  out.push_back('"');
}

// A value inside a nested one.
void PrintMember(const Type& type, const Column& column, size_t row, Bytes& out) {
  if (column.IsNull(row)) {
    AppendWord("null", out);
  } else if (StorageOf(type) == Storage::kText) {
    AppendJsonString(column.texts[row], out);
  } else {
    const bool quoted = type.kind == TypeKind::kDate || type.kind == TypeKind::kTimestamp;
    if (quoted) out.push_back('"');
    PrinterFor(type)(type, column, row, out);
    if (quoted) out.push_back('"');
  }
}

void PrintStruct(const Type& type, const Column& column, size_t row, Bytes& out) {
  out.push_back('{');
  for (size_t i = 0; i < type.children.size(); ++i) {
    if (i != 0) out.push_back(',');
    AppendJsonString(type.children[i].name, out);
    out.push_back(':');
    PrintMember(type.children[i].type, column.children[i], row, out);
  }
  out.push_back('}');
}

void PrintRepeated(const Type& type, const Column& column, size_t row, Bytes& out) {
  const bool is_map = type.kind == TypeKind::kMap;
  const auto first = static_cast<size_t>(column.offsets[row]);
  out.push_back(is_map ? '{' : '[');
  for (size_t i = first; i < static_cast<size_t>(column.offsets[row + 1]); ++i) {
    if (i != first) out.push_back(',');
    PrintMember(type.children[0].type, column.children[0], i, out);
    if (!is_map) continue;
    out.push_back(':');
    PrintMember(type.children[1].type, column.children[1], i, out);
  }
  out.push_back(is_map ? '}' : ']');
}

void PrintUnion(const Type& type, const Column& column, size_t row, Bytes& out) {
  const auto choice = static_cast<size_t>(column.integers[row]);
  out.push_back('{');
  PrintInteger(type, column, row, out);
  out.push_back(':');
  PrintMember(type.children[choice].type, column.children[choice], row, out);
  out.push_back('}');
}

}  // namespace

ValuePrinter PrinterFor(const Type& type) {
  switch (type.kind) {
    case TypeKind::kBoolean:
      return PrintBoolean;
    case TypeKind::kTinyint:
    case TypeKind::kSmallint:
    case TypeKind::kInt:
    case TypeKind::kBigint:
      return PrintInteger;
    case TypeKind::kFloat:
      return PrintReal<float>;
    case TypeKind::kDouble:
      return PrintReal<double>;
    case TypeKind::kDecimal:
      return StorageOf(type) == Storage::kWideDecimal ? PrintWideDecimal : PrintNarrowDecimal;
    case TypeKind::kDate:
      return PrintDate;
    case TypeKind::kTimestamp:
      return PrintTimestamp;
    case TypeKind::kStruct:
      return PrintStruct;
    case TypeKind::kList:
    case TypeKind::kMap:
      return PrintRepeated;
    case TypeKind::kUnion:
      return PrintUnion;
    case TypeKind::kString:
    case TypeKind::kChar:
    case TypeKind::kVarchar:
    case TypeKind::kBinary:
      break;
  }
  return PrintText;
}

void AppendValue(const Type& type, const Column& column, size_t row, Bytes& out) {
  if (column.IsNull(row)) {
    AppendWord("NULL", out);
  } else {
    PrinterFor(type)(type, column, row, out);
  }
}

std::string ValueText(const Type& type, const Column& column, size_t row) {
  Bytes text;
  AppendValue(type, column, row, text);
  return std::string(View(text));
}

}  // namespace beehaul
