#include "codec/lzo.h"

#include <gtest/gtest.h>

#include <string>

namespace beehaul {
namespace {

using namespace std::string_literals;

const std::string kLzoEnd = "\x11\0\0"s;

std::optional<std::string> FromLzo(const std::string& block, size_t room = 1000) {
  std::string out(room, '\0');
  const std::optional<size_t> size = DecompressLzo(block, out);
  return size ? std::optional(out.substr(0, *size)) : std::nullopt;
}

TEST(Lzo, CopiesLiteralsAndOverlappingMatches) {
  EXPECT_EQ(FromLzo("\x14xyz" + kLzoEnd), "xyz");
  EXPECT_EQ(FromLzo("\x14xyz\xe9\0!"s + kLzoEnd), "xyzxyzxyzxy!");
  EXPECT_EQ(FromLzo("\x14xyz\x08\0"s + kLzoEnd), "xyzxy");
  EXPECT_EQ(FromLzo("\x12x\x20\0\x02\0\0"s + kLzoEnd), std::string(1 + 2 + 31 + 255 + 2, 'x'));
}

TEST(Lzo, RefusesDamagedBlocks) {
  const std::string block = "\x14xyz\xe9\0!"s + kLzoEnd;
  for (size_t size = 0; size < block.size(); ++size) EXPECT_FALSE(FromLzo(block.substr(0, size)));
  EXPECT_FALSE(FromLzo(block, 11));
  EXPECT_FALSE(FromLzo(block + "x"));
  EXPECT_FALSE(FromLzo("\x14xyz\xec\0"s + kLzoEnd)) << "reaches back before the start";
}

}  // namespace
}  // namespace beehaul
