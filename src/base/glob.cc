#include "base/glob.h"

namespace beehaul {
namespace {

std::string_view FirstCharacter(std::string_view utf8) {
  size_t length = 1;
  while (length < utf8.size() && (utf8[length] & 0xC0) == 0x80) ++length;
  return utf8.substr(0, length);
}

// UTF-8 sorts as its code points do, so ranges can compare bytes.
bool IsInClass(std::string_view members, std::string_view character) {
  while (!members.empty()) {
    const std::string_view low = FirstCharacter(members);
    std::string_view high = low;
    members.remove_prefix(low.size());
    if (members.size() > 1 && members[0] == '-') {
      high = FirstCharacter(members.substr(1));
      members.remove_prefix(1 + high.size());
    }
    if (low <= character && character <= high) return true;
  }
  return false;
}

// The length of the element that starts `pattern` if it matches `character`, else 0.
size_t MatchElement(std::string_view pattern, std::string_view character) {
  if (pattern.starts_with('?')) return 1;
  if (pattern.starts_with('[')) {
    const bool negated = pattern.starts_with("[!") || pattern.starts_with("[^");
    const size_t first = negated ? 2 : 1;
    if (const size_t close = pattern.find(']', first + 1); close != std::string_view::npos) {
      return IsInClass(pattern.substr(first, close - first), character) != negated ? close + 1 : 0;
    }
  }
  return pattern.starts_with(character) ? character.size() : 0;
}

}  // namespace

bool HasWildcard(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

bool MatchesGlob(std::string_view pattern, std::string_view name) {
  // Only the latest star ever needs to take more of the name.
  bool starred = false;
  std::string_view after_star;
  std::string_view untaken;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      starred = true;
      pattern = after_star = pattern.substr(1);
      untaken = name;
    } else if (const size_t matched = MatchElement(pattern, FirstCharacter(name))) {
      pattern.remove_prefix(matched);
      name.remove_prefix(FirstCharacter(name).size());
    } else if (starred) {
      name = untaken = untaken.substr(FirstCharacter(untaken).size());
      pattern = after_star;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace beehaul
