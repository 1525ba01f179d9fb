#include "column/digest.h"

#include <gtest/gtest.h>

#include <limits>
#include <optional>

namespace beehaul {
namespace {

using DigestRows = std::vector<std::pair<std::optional<int64_t>, std::string>>;

RowDigest DigestOf(const DigestRows& rows) {
  Batch batch{.rows = rows.size()};
  batch.columns.resize(2);
  for (const auto& [number, text] : rows) {
    batch.columns[0].present.push_back(number ? 1 : 0);
    batch.columns[0].integers.push_back(number.value_or(0));
    batch.columns[1].texts.push_back(text);
  }
  for (Column& column : batch.columns) column.size = rows.size();
  RowDigest digest;
  digest.Add(Schema::Parse("id bigint, name string"), batch);
  return digest;
}

RowDigest DigestOfColumn(std::string_view type, Column column) {
  Batch batch{.rows = column.size};
  batch.columns.push_back(std::move(column));
  RowDigest digest;
  digest.Add({{{"c", Type::Parse(type)}}}, batch);
  return digest;
}

// Two rows that share three entries, cut at `cut`.
RowDigest DigestOfEntries(std::string_view type, const std::vector<int64_t>& entries, int64_t cut) {
  Column column{.size = 2};
  column.offsets.append(std::vector<int64_t>{0, cut, 3});
  column.children.resize(Type::Parse(type).children.size());
  for (Column& child : column.children) {
    child.size = entries.size();
    child.integers.append(entries);
  }
  return DigestOfColumn(type, std::move(column));
}

TEST(RowDigest, IgnoresOrderAndBatching) {
  RowDigest parts = DigestOf({});
  EXPECT_EQ(parts, RowDigest());
  parts += DigestOf({{3, "c"}});
  parts += DigestOf({{2, "b"}, {1, "a"}});
  EXPECT_EQ(parts, DigestOf({{1, "a"}, {2, "b"}, {3, "c"}}));
  EXPECT_EQ(parts.rows(), 3);
}

TEST(RowDigest, SeesValuesThatChangedRows) {
  const RowDigest a = DigestOf({{1, "a"}, {2, "b"}});
  const RowDigest b = DigestOf({{1, "b"}, {2, "a"}});
  EXPECT_NE(a, b);
  EXPECT_TRUE(DifferingColumns(Schema::Parse("id bigint, name string"), a, b).empty());
}

TEST(RowDigest, NamesTheColumnThatDiffers) {
  const Schema schema = Schema::Parse("id bigint, name string");
  const RowDigest digest = DigestOf({{0, "a"}, {4, "b"}});
  const std::vector<std::string> id = {"id"};
  EXPECT_EQ(DifferingColumns(schema, digest, DigestOf({{std::nullopt, "a"}, {4, "b"}})), id);
  EXPECT_EQ(DifferingColumns(schema, digest, DigestOf({{1, "a"}, {3, "b"}})), id);
}

TEST(RowDigest, DoesNotLetPairsOfEqualRowsCancel) {
  EXPECT_NE(DigestOf({{1, "a"}, {1, "a"}}), DigestOf({{2, "b"}, {2, "b"}}));
}

TEST(RowDigest, CountsOrderInListsButNotInMaps) {
  EXPECT_NE(DigestOfEntries("array<int>", {1, 2, 3}, 2),
            DigestOfEntries("array<int>", {2, 1, 3}, 2));
  EXPECT_NE(DigestOfEntries("array<int>", {1, 2, 3}, 2),
            DigestOfEntries("array<int>", {1, 2, 3}, 1));
  EXPECT_EQ(DigestOfEntries("map<int,int>", {1, 2, 3}, 2),
            DigestOfEntries("map<int,int>", {2, 1, 3}, 2));
  EXPECT_NE(DigestOfEntries("map<int,int>", {1, 2, 3}, 2),
            DigestOfEntries("map<int,int>", {1, 3, 2}, 2));
}

TEST(RowDigest, HasOneNanAndTwoZeros) {
  const auto of = [](double real) {
    Column column{.size = 1};
    column.reals.push_back(real);
    return DigestOfColumn("double", std::move(column));
  };
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(of(kNan), of(-kNan));
  EXPECT_NE(of(0.0), of(-0.0));
}

}  // namespace
}  // namespace beehaul
