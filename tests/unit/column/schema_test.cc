#include "beehaul/schema.h"

#include "support/error_of.h"

namespace beehaul {
namespace {

TEST(Schema, ReadsHiveSyntaxAndItsOwnOutput) {
  const Schema schema = Schema::Parse(
      " ID Integer, `a ``b``` DECIMAL( 15 , 2 ), d decimal, 名字 varchar(3),"
      "n map<string, array<struct<x:char(2), `y z`:uniontype<int,date>>>>");
  EXPECT_EQ(schema.ToString(),
            "ID int, `a ``b``` decimal(15,2), d decimal(10,0), 名字 varchar(3), "
            "n map<string,array<struct<x:char(2),`y z`:uniontype<int,date>>>>");
  EXPECT_EQ(Schema::Parse(schema.ToString()), schema);
}

TEST(Schema, RefusesWhatHiveWould) {
  std::string deep = "a ";
  for (int i = 0; i < 100'000; ++i) deep += "array<";
  for (const char* text :
       {"", "a", "a int,", "a int, A int", "a decimal(39,0)", "a decimal(3,4)", "a char(256)",
        "a varchar", "a text", "`a int", "a int b int", deep.c_str()}) {
    EXPECT_EQ(test::ErrorOf([&] { Schema::Parse(text); }).code(), "schema.syntax");
  }
}

}  // namespace
}  // namespace beehaul
