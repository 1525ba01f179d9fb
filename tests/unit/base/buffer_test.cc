#include "beehaul/buffer.h"

#include <gtest/gtest.h>

#include "base/strings.h"

namespace beehaul {
namespace {

TEST(Buffer, KeepsItsValuesAsItGrowsAndHasPadding) {
  Buffer<int> numbers;
  for (int i = 0; i < 100'000; ++i) numbers.push_back(i);
  std::memset(numbers.data() + numbers.capacity(), 1, kBufferPadding);
  const Buffer<int> moved = std::move(numbers);
  for (int i = 0; i < 100'000; ++i) ASSERT_EQ(moved[i], i);
}

TEST(Excerpt, EscapesAndShortens) {
  EXPECT_EQ(Excerpt("a\n\x1b中\xc3"), R"("a\n\x1b中\xc3")");
  EXPECT_EQ(Excerpt(std::string(500, 'x')), '"' + std::string(80, 'x') + "\"... (500 bytes)");
}

}  // namespace
}  // namespace beehaul
