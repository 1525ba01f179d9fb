#include "format/orc/write/chunks.h"

#include <algorithm>
#include <utility>

#include "codec/compression.h"
#include "format/orc/metadata.h"
#include "format/orc/write/bits.h"

namespace beehaul::orc {
namespace {

constexpr size_t kSmallestOwnChunk = size_t{3} << 10;
constexpr size_t kSmallestCompressed = 32;

bool HasEvenlySpreadBytes(std::string_view chunk) {
  constexpr size_t kSamples = 16;
  constexpr size_t kSampleSize = 64;
  constexpr size_t kTotal = kSamples * kSampleSize;
  if (chunk.size() < kTotal) return false;
  uint16_t seen[256] = {};
  size_t equal_pairs = 0;
  for (size_t i = 0; i < kSamples; ++i) {
    for (const char byte : chunk.substr(i * (chunk.size() / kSamples), kSampleSize)) {
      equal_pairs += seen[static_cast<uint8_t>(byte)]++;
    }
  }
  // One pair in 256 is equal by chance. Up to one in 200, a code for bytes saves under 3%.
  return equal_pairs * 200 < kTotal * kTotal / 2;
}

// Looks only where one byte value occurs, which finds repeats at any distance in little time.
bool HasRepeatedPassages(std::string_view chunk) {
  constexpr int kSlotBits = 9;
  uint64_t seen[size_t{1} << kSlotBits] = {};
  size_t looks = 0;
  size_t repeats = 0;
  const char anchor = chunk[chunk.size() / 2];
  const std::string_view starts = chunk.substr(0, chunk.size() - sizeof(uint64_t));
  for (size_t i = starts.find(anchor); i < starts.size(); i = starts.find(anchor, i + 1)) {
    const uint64_t word = WordAt(&chunk[i]);
    repeats += std::exchange(seen[(word * 0x9E3779B97F4A7C15) >> (64 - kSlotBits)], word) == word;
    ++looks;
  }
  return repeats * 16 > looks;
}

// Compressors are slowest on the data that they can do nothing for, such as packed random keys.
bool MayCompress(std::string_view chunk) {
  return chunk.size() >= kSmallestCompressed &&
         (!HasEvenlySpreadBytes(chunk) || HasRepeatedPassages(chunk));
}

void AppendChunk(std::string_view chunk, Codec codec, Bytes& out) {
  const size_t body = out.size() + kChunkHeaderSize;
  out.resize(body);
  if (MayCompress(chunk)) CompressBlock(codec, chunk, out);
  const bool as_it_is = out.size() == body || out.size() - body >= chunk.size();
  if (as_it_is) {
    out.resize(body);
    out.append(chunk);
  }
  const uint64_t header = ((out.size() - body) << 1) | (as_it_is ? 1 : 0);
  std::memcpy(&out[body - kChunkHeaderSize], &header, kChunkHeaderSize);
}

}  // namespace

std::string ToChunks(std::string_view bytes, const OrcOptions& options) {
  if (options.codec == Codec::kNone || bytes.empty()) return std::string(bytes);
  // Equal sizes, since a short last chunk would compress badly.
  const size_t chunks = ((bytes.size() - 1) / options.buffer_size) + 1;
  const size_t size = ((bytes.size() - 1) / chunks) + 1;
  Bytes out;
  for (size_t i = 0; i < bytes.size(); i += size) {
    AppendChunk(bytes.substr(i, size), options.codec, out);
  }
  return std::string(View(out));
}

Piece::Piece(std::string_view encoded, const OrcOptions& options)
    : in_chunks(encoded.size() >= kSmallestOwnChunk) {
  bytes = in_chunks ? ToChunks(encoded, options) : std::string(encoded);
}

void StreamJoiner::Add(Piece piece) {
  if (!piece.in_chunks) {
    Add(piece.bytes);
    return;
  }
  Flush();
  PlaceMarks({stream_.size, 0});
  Push(std::move(piece.bytes));
}

void StreamJoiner::Add(std::string_view encoded) {
  while (!encoded.empty()) {
    PlaceMarks(options_.codec == Codec::kNone ? StreamMark{stream_.size + loose_.size(), 0}
                                              : StreamMark{stream_.size, loose_.size()});
    const std::string_view fitting = encoded.substr(0, options_.buffer_size - loose_.size());
    loose_.append(fitting);
    encoded.remove_prefix(fitting.size());
    if (loose_.size() == options_.buffer_size) Flush();
  }
}

JoinedStream StreamJoiner::Finish() {
  Flush();
  // Row groups after the last value read nothing, but readers still seek for them, and old ones
  // cannot seek to the very end. They also stop reading a little after the next group's mark, so it
  // may not lie further back than the last chunk.
  uint64_t last = stream_.size == 0 ? 0 : stream_.size - 1;
  if (options_.codec != Codec::kNone && stream_.size != 0) {
    const std::string& part = stream_.parts.back();
    for (size_t next = 0; next < part.size();) {
      last = stream_.size - part.size() + next;
      uint32_t header = 0;
      std::memcpy(&header, &part[next], kChunkHeaderSize);
      next += kChunkHeaderSize + (header >> 1);
    }
  }
  PlaceMarks({last, 0});
  return std::move(stream_);
}

void StreamJoiner::PlaceMarks(StreamMark mark) {
  stream_.marks.insert(stream_.marks.end(), std::exchange(unplaced_marks_, 0), mark);
}

void StreamJoiner::Flush() {
  if (loose_.empty()) return;
  Push(ToChunks(loose_, options_));
  loose_.clear();
}

void StreamJoiner::Push(std::string part) {
  stream_.size += part.size();
  stream_.parts.push_back(std::move(part));
}

}  // namespace beehaul::orc
