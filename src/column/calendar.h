#pragma once

#include <chrono>
#include <cstdint>

// Days since 1970-01-01, in the proleptic Gregorian calendar.
namespace beehaul {

inline constexpr int64_t kSecondsPerDay = 86'400;

struct CivilDate {
  int year;
  unsigned month;
  unsigned day;
};

constexpr std::chrono::year_month_day ToChrono(const CivilDate& date) {
  return {std::chrono::year(date.year), std::chrono::month(date.month), std::chrono::day(date.day)};
}

// Month and day must be below 256.
constexpr bool IsRealDate(const CivilDate& date) { return ToChrono(date).ok(); }

constexpr int64_t DaysFromCivil(const CivilDate& date) {
  return std::chrono::sys_days(ToChrono(date)).time_since_epoch().count();
}

// Right for the years -32767 to 32767.
constexpr CivilDate CivilFromDays(int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return {static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
          static_cast<unsigned>(date.day())};
}

constexpr int64_t DayOfSecond(int64_t seconds) {
  return (seconds / kSecondsPerDay) - (seconds % kSecondsPerDay < 0 ? 1 : 0);
}

// The dates that Hive holds.
inline constexpr int64_t kFirstDay = DaysFromCivil({1, 1, 1});
inline constexpr int64_t kLastDay = DaysFromCivil({9999, 12, 31});

}  // namespace beehaul
