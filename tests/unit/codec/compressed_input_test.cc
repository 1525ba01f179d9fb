#include "codec/compressed_input.h"

#include <gtest/gtest.h>

#include "support/error_of.h"

namespace beehaul {
namespace {

// "1,a\n" as gzip(1) and zstd(1) write it.
constexpr std::string_view kGzipMember{
    "\x1F\x8B\x08\x08\x85\xDD\x38\x6B\x00\x03\x74\x2E\x63\x73\x76\x00\x33\xD4\x49\xE4\x02\x00\xA4"
    "\x4C\xB7\xC4\x04\x00\x00\x00",
    30};
constexpr std::string_view kZstdFrame{
    "\x28\xB5\x2F\xFD\x24\x04\x21\x00\x00\x31\x2C\x61\x0A\xE1\xAA\x49\xF5", 17};

TEST(CompressedInput, ReadsEveryMemberAndRefusesDamage) {
  for (const auto& [open, one] :
       {std::pair(&OpenGzipInput, kGzipMember), {&OpenZstdInput, kZstdFrame}}) {
    const auto read = [open = open](const std::string& bytes) {
      return open(std::make_unique<MemoryInput>(bytes), "in")->ReadToEnd();
    };
    std::string many;
    std::string expected;
    for (int i = 0; i < 20'000; ++i) {
      many += one;
      expected += "1,a\n";
    }
    EXPECT_TRUE(read(many) == expected);

    std::vector<std::string> damaged = {std::string(one) + "junk after the end", std::string(one)};
    damaged.back()[one.size() - 6] ^= 1;
    for (size_t size = one.size() + 1; size < 2 * one.size(); ++size) {
      damaged.push_back(many.substr(0, size));
    }
    for (const std::string& bytes : damaged) {
      EXPECT_EQ(test::ErrorOf([&] { read(bytes); }).code(), "data.bad_compression") << bytes.size();
    }
  }
}

}  // namespace
}  // namespace beehaul
