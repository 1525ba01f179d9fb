#include <gtest/gtest.h>

#include "auth/credentials.h"
#include "auth/short_name.h"

namespace beehaul {
namespace {

TEST(ReplaceHostPattern, TakesOnlyAWholeMiddlePart) {
  EXPECT_EQ(ReplaceHostPattern("hdfs/_HOST@R", "NN1.Example.com"), "hdfs/nn1.example.com@R");
  for (const char* kept : {"hdfs/_HOST", "_HOST@R", "hdfs/x_HOST@R", "a/b/_HOST@R"}) {
    EXPECT_EQ(ReplaceHostPattern(kept, "nn1"), kept);
  }
}

TEST(ShortName, FollowsTheFirstRuleThatFits) {
  constexpr std::string_view kRules = R"(
      RULE:[1:$1@$0](hdfs-prod@EXAMPLE.COM)s/.*/hdfs/
      RULE:[2:$1@$0](nn@.*)s/.*/hdfs/
      RULE:[1:$1@$0](.*@CORP.EXAMPLE)s/@.*///L
      DEFAULT)";
  EXPECT_EQ(ShortName("hdfs-prod@EXAMPLE.COM", kRules), "hdfs");
  EXPECT_EQ(ShortName("nn/host@EXAMPLE.COM", kRules), "hdfs");
  EXPECT_EQ(ShortName("Ann@CORP.EXAMPLE", kRules), "ann");
  EXPECT_EQ(ShortName("etl/edge1@EXAMPLE.COM", kRules), "etl");
  EXPECT_EQ(ShortName("plain", kRules), "plain");
  EXPECT_THROW(ShortName("etl@R", "RULE:[1:$1]([)"), Error);
}

}  // namespace
}  // namespace beehaul
