#include "format/orc/write/dictionary.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "format/orc/write/bits.h"

namespace beehaul::orc {
namespace {

constexpr size_t kLongestKey = 24;
constexpr uint32_t kVacantSlot = ~uint32_t{0};
// Roomy, because for a few distinct texts one collision means a mispredicted branch on many rows.
constexpr size_t kFirstSlotCount = 1024;

}  // namespace

TextNumbering::TextNumbering() { slots_.assign(kFirstSlotCount, kVacantSlot); }

inline TextNumbering::Key TextNumbering::KeyOf(std::string_view text) {
  if (text.size() > kLongestKey) return {{XXH3_64bits(text.data(), text.size())}, text.size()};
  return {{WordOfText(text, 0), WordOfText(text, 1), WordOfText(text, 2)}, text.size()};
}

inline uint64_t TextNumbering::HashOf(const Key& key) {
  const uint64_t mixed = ((key.words[0] + key.size) * 0x9E3779B97F4A7C15) ^
                         std::rotl(key.words[1] * 0xC2B2AE3D27D4EB4F, 21) ^
                         std::rotl(key.words[2] * 0x165667B19E3779F9, 42);
  return ((mixed ^ (mixed >> 32)) * 0x9E3779B97F4A7C15) >> 32;
}

void TextNumbering::Number(std::span<const std::string_view> texts, uint32_t* numbers) {
  for (const std::string_view text : texts) {
    const Key key = KeyOf(text);
    for (size_t slot = HashOf(key);; ++slot) {
      const uint32_t number = slots_[slot & (slots_.size() - 1)];
      if (number == kVacantSlot) [[unlikely]] {
        *numbers++ = Insert(KeyOf(text), text);
        break;
      }
      const Key& known = keys_[number];
      const uint64_t difference = (known.words[0] ^ key.words[0]) |
                                  (known.words[1] ^ key.words[1]) |
                                  (known.words[2] ^ key.words[2]) | (known.size ^ key.size);
      if (difference == 0 && (key.size <= kLongestKey || distinct_[number] == text)) [[likely]] {
        *numbers++ = number;
        break;
      }
    }
  }
}

[[gnu::noinline]] uint32_t TextNumbering::Insert(const Key& key, std::string_view text) {
  const auto number = static_cast<uint32_t>(keys_.size());
  keys_.push_back(key);
  distinct_.push_back(text);
  if (keys_.size() * 4 > slots_.size()) {
    slots_.assign(slots_.size() * 4, kVacantSlot);
    for (uint32_t earlier = 0; earlier < number; ++earlier) Place(earlier);
  }
  Place(number);
  return number;
}

void TextNumbering::Place(uint32_t number) {
  const size_t mask = slots_.size() - 1;
  size_t slot = HashOf(keys_[number]) & mask;
  while (slots_[slot] != kVacantSlot) slot = (slot + 1) & mask;
  slots_[slot] = number;
}

}  // namespace beehaul::orc
