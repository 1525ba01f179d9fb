#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "beehaul/batch.h"

namespace beehaul {

/// `unscaled` divided by ten to the power `scale`: Decimal{1250, 2} is 12.50.
struct Decimal {
  Int128 unscaled = 0;
  int scale = 0;
};

/// One value of a row. It goes into a column of any type that holds it exactly, and text is read as
/// the column's type, so "12.50" and "2026-03-01" serve for a decimal and a date. Text is not
/// copied until the row is appended.
struct Cell {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kInteger,
    kDecimal,
    kReal,
    kText,
    kDate,
    kTimestamp
  };

  // NOLINTBEGIN(google-explicit-constructor): rows are written as lists of plain values.
  Cell() {}
  Cell(std::nullopt_t /*null*/) {}
  Cell(std::nullptr_t /*null*/) {}
  template <std::integral T>
  Cell(T value) : kind(std::same_as<T, bool> ? Kind::kBoolean : Kind::kInteger), number(value) {}
  Cell(Decimal value) : kind(Kind::kDecimal), fraction(value.scale), number(value.unscaled) {}
  Cell(double value) : kind(Kind::kReal), real(value) {}
  Cell(std::string_view value) : kind(Kind::kText), text(value) {}
  Cell(const std::string& value) : Cell(std::string_view(value)) {}
  Cell(const char* value) : Cell(value != nullptr ? Cell(std::string_view(value)) : Cell()) {}
  Cell(std::chrono::sys_days day) : kind(Kind::kDate), number(day.time_since_epoch().count()) {}
  /// A wall-clock reading: Hive's timestamps are in no time zone.
  template <typename Duration>
  Cell(std::chrono::local_time<Duration> time) : kind(Kind::kTimestamp) {
    const auto second = std::chrono::floor<std::chrono::seconds>(time);
    number = second.time_since_epoch().count();
    fraction = static_cast<int32_t>(std::chrono::nanoseconds(time - second).count());
  }
  template <typename T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
  // NOLINTEND(google-explicit-constructor)

  Kind kind = Kind::kNull;
  int32_t fraction = 0;  ///< a decimal's scale, or a timestamp's nanoseconds
  union {
    Int128 number = 0;
    double real;
    std::string_view text;
  };
};

}  // namespace beehaul
