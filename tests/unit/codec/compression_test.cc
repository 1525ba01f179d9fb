#include "codec/compression.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "codec/literal_deflate.h"

namespace beehaul {
namespace {

class Compression : public testing::TestWithParam<Codec> {};

TEST_P(Compression, AppendsBlocksThatReadBack) {
  std::mt19937_64 random(1);
  for (const size_t size : {1, 4, 5, 100, 70'000, 300'000}) {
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

TEST(DeflateLiterals, ReadsBackWhateverTheSpreadOfBytes) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 200; ++round) {
    // A geometric spread makes Huffman's tree deeper than deflate allows.
    std::geometric_distribution<int> spread(round % 2 == 0 ? 0.45 : 0.5 / (1 + round));
    const uint64_t step = 1 + (random() % 40);
    std::string block(round < 10 ? round : random() % (round % 20 == 0 ? 200'000 : 3000), ' ');
    for (char& byte : block) byte = static_cast<char>(round + (spread(random) * step));
    Bytes packed;
    DeflateLiterals(block, packed);
    std::string found(block.size(), ' ');
    ASSERT_EQ(DecompressBlock(Codec::kZlib, View(packed), found), block.size()) << round;
    ASSERT_TRUE(found == block) << round;
  }
}

INSTANTIATE_TEST_SUITE_P(EachCodec, Compression,
                         testing::Values(Codec::kZlib, Codec::kSnappy, Codec::kLz4, Codec::kZstd),
                         [](const auto& test) { return std::string(CodecName(test.param)); });

}  // namespace
}  // namespace beehaul
