#pragma once

#include <optional>
#include <vector>

#include "format/orc/file_reader.h"
#include "format/orc/read/column_decoder.h"
#include "format/orc/read/stripe_streams.h"

namespace beehaul::orc {

// The chosen columns of one stripe, a batch at a time.
class StripeReader {
 public:
  // `file` and `options` must outlive it, and `options.columns` must be set.
  StripeReader(const FileReader& file, size_t stripe, const ReadOptions& options);

  bool AtEnd() const { return rows_left_ == 0; }
  Batch Next();

 private:
  const ReadOptions& options_;
  StripeStreams streams_;
  uint64_t rows_left_;
  size_t batch_rows_;
  std::optional<ColumnDecoder> root_;  // only if whole rows may be NULL
  std::vector<ColumnDecoder> columns_;
};

}  // namespace beehaul::orc
