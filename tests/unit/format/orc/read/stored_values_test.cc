#include <filesystem>

#include "column/calendar.h"
#include "crafted_file.h"
#include "format/orc/read/stored_time.h"

namespace beehaul::orc {
namespace {

int64_t SecondsFrom2015(CivilDate date, int64_t second_of_day = 0) {
  return DaysFromCivil(date) * kSecondsPerDay + second_of_day - kTimestampEpoch;
}

CraftedFile Timestamps(const std::vector<int64_t>& seconds, std::vector<uint64_t> nanos = {}) {
  nanos.resize(seconds.size());
  return CraftedFile::Of({StoredKind::kTimestamp}, seconds.size(),
                         {{1, StreamKind::kData, SignedRun(seconds)},
                          {1, StreamKind::kSecondary, UnsignedRun(nanos)}});
}

CraftedFile Decimals(uint32_t precision, uint32_t scale, const std::vector<int64_t>& digits,
                     const std::vector<int64_t>& scales) {
  return CraftedFile::Of({StoredKind::kDecimal, {}, precision, scale}, digits.size(),
                         {{1, StreamKind::kData, SignedRun(digits).substr(1)},
                          {1, StreamKind::kSecondary, SignedRun(scales)}});
}

TEST(StoredTime, KeepsTheYearMonthAndDayOfEveryJulianDate) {
  int64_t day = DaysFromCivil({1, 1, 1}) - 2;
  for (int year = 1; year < 1582; ++year) {
    for (unsigned month = 1; month <= 12; ++month) {
      const unsigned days =
          month == 2 ? (year % 4 == 0 ? 29 : 28) : (IsRealDate({year, month, 31}) ? 31 : 30);
      for (unsigned i = 0; i < days; ++i, ++day) {
        ASSERT_EQ(ProlepticFromHybrid(day), DaysFromCivil({year, month, 1}) + i) << year;
      }
    }
  }
  EXPECT_EQ(ProlepticFromHybrid(-141'428), DaysFromCivil({1582, 10, 4}));
  EXPECT_EQ(ProlepticFromHybrid(-141'427), DaysFromCivil({1582, 10, 15}));
}

TEST(StoredTime, FollowsTheStatedCalendarOrElseTheWriter) {
  auto file =
      CraftedFile::Of({StoredKind::kDate}, 1, {{1, StreamKind::kData, SignedRun({-719'162})}});
  EXPECT_EQ(ReadTexts(file.Spell()), Texts{"0001-01-03"});
  EXPECT_EQ(ReadTexts(file.Spell(), {.values = Values::kStored}), Texts{"0001-01-01"});
  file.writer = 1;
  EXPECT_EQ(ReadTexts(file.Spell()), Texts{"0001-01-01"});
  file.calendar = Calendar::kJulianGregorian;
  EXPECT_EQ(ReadTexts(file.Spell()), Texts{"0001-01-03"});
}

TEST(StoredTime, UndoesEachWritersWayWithFractionsBefore1970) {
  const int64_t midnight = SecondsFrom2015({1969, 1, 1});
  const uint64_t half = 5 << 3 | 7;
  const auto minus_half = static_cast<uint64_t>(int64_t{-5} * 8 + 7);
  const auto file = Timestamps({midnight + 1, midnight + 1, midnight}, {half, minus_half, 1 << 3});
  EXPECT_EQ(ReadTexts(file.Spell()), (Texts{"1969-01-01 00:00:00.5", "1969-01-01 00:00:00.5",
                                            "1969-01-01 00:00:00.000000001"}));

  const auto stored = OpenBytes(file.Spell()).Read({.values = Values::kStored})->Next();
  EXPECT_EQ(stored->columns[0].integers[1], midnight + 1 + kTimestampEpoch);
  EXPECT_EQ(stored->columns[0].nanos[1], -500'000'000);
}

TEST(StoredTime, GivesTheWritersWallClock) {
  if (!std::filesystem::exists("/usr/share/zoneinfo/PRC")) GTEST_SKIP() << "needs tzdata";
  auto file = Timestamps({SecondsFrom2015({2024, 7, 1}), SecondsFrom2015({1988, 7, 1}),
                          SecondsFrom2015({2999, 7, 1}), SecondsFrom2015({1800, 1, 1})});
  file.zone = "Asia/Shanghai";
  EXPECT_EQ(ReadTexts(file.Spell()), (Texts{"2024-07-01 00:00:00", "1988-07-01 01:00:00",
                                            "2999-07-01 00:00:00", "1800-01-01 00:00:00"}));
  file.writer = 1;  // which knows local mean time
  EXPECT_EQ(ReadTexts(file.Spell()).back(), "1800-01-01 00:05:43");
  file.zone = "PST";
  EXPECT_EQ(ReadTexts(file.Spell())[2], "2999-07-01 01:00:00");
  file.zone = "Australia/Sydney";
  EXPECT_EQ(ReadTexts(file.Spell())[2], "2999-06-30 23:00:00");
  file.zone = "GMT+05:30";
  EXPECT_EQ(ReadTexts(file.Spell())[0], "2024-07-01 00:00:00");
}

TEST(StoredTime, NeedsAKnownZoneOnlyForTheWallClock) {
  auto file = Timestamps({0});
  for (const char* zone : {"Mars/Olympus", "../zoneinfo/UTC"}) {
    file.zone = zone;
    EXPECT_THROW(ReadTexts(file.Spell()), Error);
    EXPECT_EQ(ReadTexts(file.Spell(), {.values = Values::kStored}), Texts{"2015-01-01 00:00:00"});
  }
}

TEST(StoredDecimals, BringsEachValueToTheColumnsScale) {
  EXPECT_EQ(ReadTexts(Decimals(6, 2, {15, -7, 12'300, 0, 1}, {1, 0, 4, 90, -3}).Spell()),
            (Texts{"1.50", "-7.00", "1.23", "0.00", "1000.00"}));
}

TEST(StoredDecimals, NeverRoundsOrWraps) {
  EXPECT_THROW(ReadTexts(Decimals(6, 2, {1234}, {3}).Spell()), Error);
  EXPECT_THROW(ReadTexts(Decimals(6, 2, {1'000'000}, {2}).Spell()), Error);
  EXPECT_THROW(ReadTexts(Decimals(38, 2, {1}, {INT64_MIN}).Spell()), Error);
}

TEST(StoredDecimals, SaysWhenTheSchemaInventsAPrecision) {
  const FileReader file = OpenBytes(Decimals(0, 0, {15}, {1}).Spell());
  EXPECT_EQ(file.tail().schema.fields[0].type, Type::Decimal(38, 18));
  EXPECT_EQ(file.tail().lost_in_schema, "decimals of no stated precision");
}

TEST(StoredText, DropsThePaddingOfCharUnlessAskedToKeepIt) {
  const auto file = CraftedFile::Of(
      {StoredKind::kChar}, 2,
      {{1, StreamKind::kData, " a    "}, {1, StreamKind::kLength, UnsignedRun({3, 3})}});
  EXPECT_EQ(ReadTexts(file.Spell()), (Texts{" a", ""}));
  EXPECT_EQ(ReadTexts(file.Spell(), {.values = Values::kStored}), (Texts{" a ", "   "}));
}

TEST(StoredRows, ShowsANullRowAsNulls) {
  const auto file = CraftedFile::Of({StoredKind::kInt}, 3,
                                    {{0, StreamKind::kPresent, BytesOf({0xff, 0b1010'0000})},
                                     {1, StreamKind::kData, SignedRun({1, 3})}});
  EXPECT_EQ(ReadTexts(file.Spell()), (Texts{"1", "NULL", "3"}));
  EXPECT_THROW(ReadTexts(file.Spell(), {.values = Values::kStored}), Error);
}

}  // namespace
}  // namespace beehaul::orc
