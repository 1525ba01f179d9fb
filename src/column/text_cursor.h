#pragma once

#include <string_view>

#include "base/strings.h"

namespace beehaul {

inline bool IsAsciiDigit(char c) { return c >= '0' && c <= '9'; }
inline bool IsAsciiLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// Reads a value's text from left to right. A Take that fails consumes nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool AtEnd() const { return rest_.empty(); }
  char Peek() const { return AtEnd() ? '\0' : rest_[0]; }

  bool Take(char wanted) { return rest_.starts_with(wanted) && Skip(1); }
  bool Take(std::string_view wanted) { return rest_.starts_with(wanted) && Skip(wanted.size()); }
  bool TakeInAnyCase(std::string_view wanted) {
    return EqualIgnoringCase(rest_.substr(0, wanted.size()), wanted) && Skip(wanted.size());
  }

  std::string_view TakeDigits(size_t most = std::string_view::npos) {
    size_t count = 0;
    while (count < rest_.size() && count < most && IsAsciiDigit(rest_[count])) ++count;
    const std::string_view digits = rest_.substr(0, count);
    Skip(count);
    return digits;
  }

  // `most` is at most 9.
  bool TakeNumber(size_t fewest, size_t most, int& number) {
    const std::string_view digits = TextCursor(*this).TakeDigits(most);
    if (digits.size() < fewest) return false;
    number = 0;
    for (const char digit : digits) number = (number * 10) + (digit - '0');
    return Skip(digits.size());
  }

 private:
  bool Skip(size_t count) {
    rest_.remove_prefix(count);
    return true;
  }

  std::string_view rest_;
};

}  // namespace beehaul
