#include "column/utf8.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace beehaul {
namespace {

// Each state of the automaton is a shift into the word that holds a byte's transitions, so a step
// is one load and one shift, with no branch to mispredict on mixed scripts.
enum Utf8State : uint8_t {
  kInvalid = 0,
  kBetween = 6,
  kNeedsOne = 12,
  kNeedsTwo = 18,
  kNeedsThree = 24,
  kAfterE0 = 30,
  kAfterEd = 36,
  kAfterF0 = 42,
  kAfterF4 = 48,
};

// Table 3-7 of the Unicode standard.
constexpr std::array<uint64_t, 256> kUtf8Transitions = [] {
  std::array<uint64_t, 256> table{};
  const auto allow = [&](Utf8State from, int low, int high, Utf8State to) {
    for (int byte = low; byte <= high; ++byte) table[byte] |= uint64_t{to} << from;
  };
  allow(kBetween, 0x00, 0x7F, kBetween);
  allow(kBetween, 0xC2, 0xDF, kNeedsOne);
  allow(kBetween, 0xE0, 0xE0, kAfterE0);
  allow(kBetween, 0xE1, 0xEC, kNeedsTwo);
  allow(kBetween, 0xED, 0xED, kAfterEd);
  allow(kBetween, 0xEE, 0xEF, kNeedsTwo);
  allow(kBetween, 0xF0, 0xF0, kAfterF0);
  allow(kBetween, 0xF1, 0xF3, kNeedsThree);
  allow(kBetween, 0xF4, 0xF4, kAfterF4);
  allow(kNeedsOne, 0x80, 0xBF, kBetween);
  allow(kNeedsTwo, 0x80, 0xBF, kNeedsOne);
  allow(kNeedsThree, 0x80, 0xBF, kNeedsTwo);
  allow(kAfterE0, 0xA0, 0xBF, kNeedsOne);
  allow(kAfterEd, 0x80, 0x9F, kNeedsOne);
  allow(kAfterF0, 0x90, 0xBF, kNeedsTwo);
  allow(kAfterF4, 0x80, 0x8F, kNeedsTwo);
  return table;
}();

uint64_t NextUtf8State(uint64_t state, char byte) {
  return kUtf8Transitions[static_cast<uint8_t>(byte)] >> (state & 63);
}

bool IsValidUtf8(std::string_view text) {
  constexpr size_t kStep = 16;
  uint64_t state = kBetween;
  for (; text.size() >= kStep; text.remove_prefix(kStep)) {
    std::array<uint64_t, 2> words{};
    std::memcpy(words.data(), text.data(), kStep);
    if (((words[0] | words[1]) & 0x8080808080808080) == 0) {
      state = NextUtf8State(state, ' ');
    } else {
      for (size_t i = 0; i < kStep; ++i) state = NextUtf8State(state, text[i]);
    }
  }
  for (const char byte : text) state = NextUtf8State(state, byte);
  return (state & 63) == kBetween;
}

}  // namespace

size_t Utf8CharacterLength(std::string_view text) {
  uint64_t state = kBetween;
  for (size_t i = 0; i < text.size() && state != kInvalid; ++i) {
    state = NextUtf8State(state, text[i]) & 63;
    if (state == kBetween) return i + 1;
  }
  return 0;
}

size_t FindInvalidUtf8(std::string_view text) {
  if (IsValidUtf8(text)) return std::string_view::npos;
  size_t offset = 0;
  while (const size_t length = Utf8CharacterLength(text.substr(offset))) offset += length;
  return offset;
}

size_t CountCharacters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace beehaul
