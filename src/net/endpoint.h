#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace beehaul::net {

struct Endpoint {
  std::string host;  // a name, or an address without brackets
  uint16_t port = 0;

  // Reads "host", "host:port" or "[::1]:port". Throws a usage Error.
  static Endpoint Parse(std::string_view text, uint16_t default_port);
  std::string ToString() const;

  auto operator<=>(const Endpoint& other) const = default;
};

}  // namespace beehaul::net
