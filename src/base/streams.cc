#include "base/streams.h"

#include "beehaul/error.h"

namespace beehaul {

size_t InputStream::ReadFully(std::span<char> into) {
  size_t filled = 0;
  while (filled < into.size()) {
    const size_t count = Read(into.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::string InputStream::ReadToEnd() {
  std::string all;
  Bytes piece(size_t{32} << 10);
  while (const size_t count = Read(piece)) all.append(piece.data(), count);
  return all;
}

size_t MemoryInput::Read(std::span<char> into) {
  const size_t count = bytes_.copy(into.data(), into.size(), position_);
  position_ += count;
  return count;
}

void MemoryInput::ReadAt(uint64_t offset, std::span<char> into) const {
  if (offset > bytes_.size() || into.size() > bytes_.size() - offset) {
    throw Error(ErrorKind::kData, "fs.cut_short", "the data ends sooner than expected");
  }
  bytes_.copy(into.data(), into.size(), offset);
}

}  // namespace beehaul
