#pragma once

#include <string>
#include <string_view>

namespace beehaul {

// RFC 4648's usual alphabet, padded, on one line.
std::string EncodeBase64(std::string_view bytes);

}  // namespace beehaul
