#include "net/endpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul::net {

Endpoint Endpoint::Parse(std::string_view text, uint16_t default_port) {
  const auto refuse = [&](std::string_view why) {
    return Error(ErrorKind::kUsage, "net.bad_address",
                 fmt::format("{} is not a host and port: {}", Excerpt(text), why));
  };

  std::string_view host = text.substr(0, text.find(':'));
  std::string_view rest = text.substr(host.size());
  if (text.starts_with('[')) {
    const size_t close = text.find(']');
    if (close == std::string_view::npos) throw refuse("the bracket is not closed");
    host = text.substr(1, close - 1);
    rest = text.substr(close + 1);
  }
  if (host.empty()) throw refuse("the host is empty");
  if (std::ranges::any_of(host, [](unsigned char c) { return c <= ' ' || c == '/' || c == '@'; })) {
    throw refuse("the host has a character that no host name has");
  }

  uint16_t port = default_port;
  if (!rest.empty()) {
    const char* end = rest.data() + rest.size();
    const auto [stop, failure] = std::from_chars(rest.data() + 1, end, port);
    if (rest.front() != ':' || failure != std::errc() || stop != end) port = 0;
  }
  if (port == 0) throw refuse("the port must be a number from 1 to 65535");
  return {std::string(host), port};
}

std::string Endpoint::ToString() const {
  const bool is_ipv6 = host.find(':') != std::string::npos;
  return is_ipv6 ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace beehaul::net
