#include <gtest/gtest.h>

#include <cmath>

#include "written_file.h"

namespace beehaul::orc {
namespace {

template <typename Typed>
Typed StatisticsOf(const std::string& type, Column column) {
  const FileReader file = Opened(Written(Schema::Parse("c " + type), OneColumn(std::move(column))));
  return std::get<Typed>(file.tail().statistics[1].typed);
}

template <typename Typed>
Typed Merged(const Typed& a, const Typed& b) {
  ColumnStatistics total{.values = 1, .typed = a};
  MergeStatistics(total, {.values = 1, .typed = b});
  return std::get<Typed>(total.typed);
}

std::pair<std::string, std::string> TextBounds(const std::vector<std::string>& texts,
                                               const std::string& type = "string") {
  const auto statistics = StatisticsOf<StringStatistics>(type, TextColumn(texts));
  return {statistics.minimum.value_or("none"), statistics.maximum.value_or("none")};
}

TEST(OrcStatistics, TextBoundsAreExactWhereTheyCanBe) {
  using Bounds = std::pair<std::string, std::string>;
  EXPECT_EQ(TextBounds({"b", "", "中文"}), Bounds("", "中文"));
  EXPECT_EQ(TextBounds({"b", "中"}, "char(3)"), Bounds("b  ", "中  "));
  const std::string zero("prefixed\0", 9);
  EXPECT_EQ(TextBounds({zero + "b", zero + "c", zero + "a"}), Bounds(zero + "a", zero + "c"));
}

TEST(OrcStatistics, LongTextsAreShortenedIntoWholeCharacters) {
  std::string kept;
  for (int i = 0; i < 340; ++i) kept += "中";
  const auto [least, most] = TextBounds({kept + "中中中"});
  EXPECT_EQ(least, kept + "中");
  EXPECT_EQ(most, kept + "丮");
}

TEST(OrcStatistics, TextBoundsHoldInJavasOrderToo) {
  const auto [least, most] = TextBounds({"hi，", "hi😀"});
  EXPECT_EQ(least, "hi");
  EXPECT_EQ(most, "hj");
}

TEST(OrcStatistics, NanMakesTheBoundsInfinite) {
  Column column{.size = 2};
  column.reals.append(std::vector{1.0, std::nan("")});
  const auto statistics = StatisticsOf<DoubleStatistics>("double", std::move(column));
  EXPECT_EQ(statistics.minimum, -HUGE_VAL);
  EXPECT_EQ(statistics.maximum, HUGE_VAL);
  EXPECT_TRUE(std::isnan(statistics.sum.value_or(0)));
}

TEST(OrcStatistics, BothPairsOfTimestampBoundsAreWidenedByADay) {
  const auto statistics = StatisticsOf<TimestampStatistics>("timestamp", IntegerColumn({0}, {5}));
  EXPECT_EQ(statistics.minimum, -86'400'000);
  EXPECT_EQ(statistics.maximum, 86'401'000);
  EXPECT_EQ(statistics.minimum_utc, statistics.minimum);
  EXPECT_EQ(statistics.maximum_utc, statistics.maximum);
}

TEST(OrcStatistics, ASumThatOverflowsIsDropped) {
  EXPECT_FALSE(StatisticsOf<IntegerStatistics>("bigint", IntegerColumn({INT64_MAX, 1})).sum);
  EXPECT_FALSE(Merged<IntegerStatistics>({1, 1, INT64_MAX}, {1, 1, 1}).sum);
  EXPECT_FALSE(Merged<DecimalStatistics>({.sum = std::string(38, '9')}, {.sum = "1"}).sum);
}

TEST(OrcStatistics, DecimalsMergeAcrossScales) {
  const std::string huge(38, '9');
  const auto merged = Merged<DecimalStatistics>({"-0.5", huge, "1.25"}, {"-0.45", "0.001", "-2"});
  EXPECT_EQ(merged.minimum, "-0.5");
  EXPECT_EQ(merged.maximum, huge);
  EXPECT_EQ(merged.sum, "-0.75");
  EXPECT_EQ(Merged<DecimalStatistics>({"0.001"}, {"-" + huge}).minimum, "-" + huge);
}

TEST(OrcStatistics, NoBoundIsInvented) {
  EXPECT_FALSE(Merged<DateStatistics>({1, 2}, {}).minimum);
  const auto texts = Merged<StringStatistics>({"b", "c"}, {.maximum = "b", .lower_bound = "a"});
  EXPECT_FALSE(texts.minimum);
  EXPECT_EQ(texts.lower_bound, "a");
  EXPECT_EQ(texts.maximum, "c");
}

TEST(OrcStatistics, APartWithOnlyNullsLeavesTheBounds) {
  ColumnStatistics total{.values = 2, .has_null = false, .typed = DateStatistics{1, 2}};
  MergeStatistics(total, {.has_null = true});
  EXPECT_EQ(total.has_null, true);
  EXPECT_EQ(std::get<DateStatistics>(total.typed).maximum, 2);
}

}  // namespace
}  // namespace beehaul::orc
