#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "beehaul/orc_options.h"

namespace beehaul::orc {

// `bytes` as they lie in a file: in compressed chunks, unless the codec is none.
std::string ToChunks(std::string_view bytes, const OrcOptions& options);

// A stretch of a stream that was encoded apart from the rest.
struct Piece {
  Piece() = default;
  // Compresses now, unless the bytes are so few that they are better compressed with neighbours.
  Piece(std::string_view encoded, const OrcOptions& options);

  std::string bytes;
  bool in_chunks = false;
};

// Where a row group starts in a stream.
struct StreamMark {
  uint64_t offset = 0;
  uint64_t within_chunk = 0;  // once decompressed; not stored when the codec is none
};

struct JoinedStream {
  std::vector<std::string> parts;
  uint64_t size = 0;
  std::vector<StreamMark> marks;
};

// Joins pieces into one stream, and notes where row groups start in it.
class StreamJoiner {
 public:
  explicit StreamJoiner(const OrcOptions& options) : options_(options) {}

  void Mark() { ++unplaced_marks_; }
  void Add(Piece piece);
  void Add(std::string_view encoded);
  JoinedStream Finish();

 private:
  void PlaceMarks(StreamMark mark);
  void Flush();
  void Push(std::string part);

  const OrcOptions& options_;
  JoinedStream stream_;
  std::string loose_;  // not yet in a chunk
  size_t unplaced_marks_ = 0;
};

}  // namespace beehaul::orc
