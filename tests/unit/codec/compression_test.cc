#include "codec/compression.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace beehaul {
namespace {

class Compression : public testing::TestWithParam<Codec> {};

TEST_P(Compression, AppendsBlocksThatReadBack) {
  std::mt19937_64 random(1);
  for (const size_t size : {1, 100, 70'000, 300'000}) {
    for (const unsigned alphabet : {1, 4, 256}) {
      std::string block(size, ' ');
      for (char& byte : block) byte = static_cast<char>(random() % alphabet);
      Bytes packed;
      packed.push_back('x');
      CompressBlock(GetParam(), block, packed);
      EXPECT_EQ(packed[0], 'x');
      std::string found(size, ' ');
      EXPECT_EQ(DecompressBlock(GetParam(), View(packed).substr(1), found), size);
      EXPECT_TRUE(found == block);
    }
  }
}

TEST_P(Compression, RefusesABlockThatIsCutShortOrTooLarge) {
  Bytes packed;
  CompressBlock(GetParam(), std::string(5000, 'a') + "the end", packed);
  std::string found(5007, ' ');
  EXPECT_FALSE(DecompressBlock(GetParam(), View(packed), std::span(found).first(5006)));
  EXPECT_FALSE(DecompressBlock(GetParam(), View(packed).substr(0, packed.size() - 4), found));
}

INSTANTIATE_TEST_SUITE_P(EachCodec, Compression,
                         testing::Values(Codec::kZlib, Codec::kSnappy, Codec::kLz4, Codec::kZstd),
                         [](const auto& test) { return std::string(CodecName(test.param)); });

}  // namespace
}  // namespace beehaul
