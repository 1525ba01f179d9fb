#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace beehaul {

// Decompresses one LZO1X block and returns its size, or nothing if the block is damaged or does not
// fit. It is written here because the usual library is under the GPL.
std::optional<size_t> DecompressLzo(std::string_view block, std::span<char> into);

}  // namespace beehaul
