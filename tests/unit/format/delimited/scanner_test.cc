#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "support/scanner_model.h"

namespace beehaul::delimited {
namespace {

// Odd seeds are tidy enough to stay on the path that counts quotes.
std::string TextToScan(std::mt19937& random, bool tidy) {
  const std::vector<std::string_view> parts =
      tidy ? std::vector<std::string_view>{"abc,", ",", "\"a,b\",", "\"x\r\n\"\r\n", "1\n", "\"\","}
           : std::vector<std::string_view>{"a",    "long plain text",
                                           ",",    ",\"",
                                           "\",",  "\"",
                                           "\n",   "\r",
                                           "\r\n", " ",
                                           "\\",   "|",
                                           "|+|",  "中"};
  std::string text;
  for (unsigned count = random() % 150; count > 0; --count) {
    text += tidy && random() % 100 == 0 ? "\"a\"\"b\"," : parts[random() % parts.size()];
  }
  return text;
}

class EachTarget : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(EachTarget, ScansAsTheModelDoes) {
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    const std::string text = TextToScan(random, i % 2 == 1);
    for (const Dialect& dialect : test::VariedDialects()) {
      ASSERT_TRUE(test::ScanInSteps(dialect, text, random() % 500) ==
                  test::ScanByModel(dialect, text))
          << dialect.delimiter << " in " << testing::PrintToString(text);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Scanner, EachTarget,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& info) { return hwy::TargetName(info.param); });

TEST(GuessRowStart, PassesOverLineEndsThatAreEvidentlyQuoted) {
  EXPECT_EQ(GuessRowStart({}, "end\r\n1,b\n"), 5);
  EXPECT_EQ(GuessRowStart({}, "a\nb\",2\n3,\"c\"\n"), 7);
  EXPECT_EQ(GuessRowStart({}, "1,\"a\nb\"\n2,c\n"), 8);
  EXPECT_EQ(GuessRowStart({}, "no line end\r"), 0);
}

}  // namespace
}  // namespace beehaul::delimited
