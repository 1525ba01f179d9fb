#pragma once

#include <cstddef>
#include <string_view>

namespace beehaul {

// The length of the character that `text` starts with, or 0 if that is not well-formed UTF-8.
size_t Utf8CharacterLength(std::string_view text);

// The offset of the first byte that is not well-formed UTF-8, or npos.
size_t FindInvalidUtf8(std::string_view text);

// Code points, as Hive counts them for char and varchar.
size_t CountCharacters(std::string_view utf8);

}  // namespace beehaul
