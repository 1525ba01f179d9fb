#include "column/convert.h"

#include "support/text_rows.h"

namespace beehaul {
namespace {

std::string Converted(const std::string& from, const std::string& to, const std::string& text) {
  const Schema schema = Schema::Parse("c " + from);
  const Type type = Type::Parse(to);
  std::vector<BadRow> bad;
  const Column result = Convert(schema.fields[0].type, type,
                                std::move(test::BatchOf(schema, {text}).columns[0]), bad);
  return bad.empty() ? ValueText(type, result, 0) : "rejected";
}

TEST(Convert, KeepsValuesThatFit) {
  EXPECT_EQ(Converted("bigint", "tinyint", "-128"), "-128");
  EXPECT_EQ(Converted("int", "decimal(30,2)", "7"), "7.00");
  EXPECT_EQ(Converted("decimal(9,3)", "decimal(4,2)", "1.230"), "1.23");
  EXPECT_EQ(Converted("decimal(9,3)", "double", "1.234"), "1.234");
  EXPECT_EQ(Converted("double", "float", "0.1"), "0.1");
  EXPECT_EQ(Converted("date", "timestamp", "2024-02-29"), "2024-02-29 00:00:00");
  EXPECT_EQ(Converted("string", "char(3)", "中文字"), "中文字");
  EXPECT_EQ(Converted("int", "string", "NULL"), "NULL");
}

TEST(Convert, NeverCutsOrRounds) {
  EXPECT_EQ(Converted("bigint", "tinyint", "128"), "rejected");
  EXPECT_EQ(Converted("decimal(9,3)", "decimal(4,2)", "1.234"), "rejected");
  EXPECT_EQ(Converted("bigint", "double", "9007199254740993"), "rejected");
  EXPECT_EQ(Converted("decimal(20,2)", "double", "999999999999999999.99"), "rejected");
  EXPECT_EQ(Converted("double", "float", "0.123456789012"), "rejected");
  EXPECT_EQ(Converted("timestamp", "date", "2024-02-29 00:00:01"), "rejected");
  EXPECT_EQ(Converted("string", "varchar(2)", "abc"), "rejected");
  EXPECT_EQ(Converted("binary", "string", "\xc3"), "rejected");
}

TEST(Convert, BlamesTheRowThatHoldsABadElement) {
  Column lists{.size = 3};
  for (const int offset : {0, 1, 1, 3}) lists.offsets.push_back(offset);
  lists.children = test::BatchOf(Schema::Parse("e int"), {"1", "300", "2"}).columns;
  std::vector<BadRow> bad;
  Convert(Type::Parse("array<int>"), Type::Parse("array<tinyint>"), std::move(lists), bad);
  ASSERT_EQ(bad.size(), 1U);
  EXPECT_EQ(bad[0].row, 2U);
  EXPECT_FALSE(CanConvert(Type::Parse("struct<a:int>"), Type::Parse("struct<b:int>")));
}

}  // namespace
}  // namespace beehaul
