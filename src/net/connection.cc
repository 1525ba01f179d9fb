#include "net/connection.h"

#include <algorithm>

#include "beehaul/error.h"

namespace beehaul::net {

void Connection::ReadExactly(std::span<char> into) {
  if (ReadFully(into) == into.size()) return;
  throw Error(ErrorKind::kUnreachable, kClosed, "the server closed the connection")
      .With("server", peer().ToString());
}

std::string Connection::ReadExactly(size_t length) {
  constexpr size_t kFirstStep = size_t{1} << 20;
  std::string bytes;
  while (bytes.size() < length) {
    const size_t had = bytes.size();
    bytes.resize(had + std::min(length - had, std::max(had, kFirstStep)));
    ReadExactly(std::span(bytes).subspan(had));
  }
  return bytes;
}

}  // namespace beehaul::net
