#pragma once

#include <cstdint>
#include <optional>

#include "format/orc/write/file_plan.h"
#include "format/orc/write/slice.h"

namespace beehaul::orc {

// Cuts rows into slices, by their number and weight alone: where batches end makes no difference.
class Slicer {
 public:
  // A slice ends with the row that takes it to `most_weight`.
  Slicer(const FilePlan& plan, uint64_t most_weight);

  // Takes rows from the front of `rows`, and returns the slice if they complete one.
  std::optional<Slice> Take(BatchRows& rows);

  // Whatever rows are left, which may be none. The next row starts a row group.
  Slice EndGroup();

  uint64_t waiting_weight() const { return slice_.weight; }

 private:
  uint64_t Weigh(const BatchRows& rows, size_t count) const;

  const FilePlan& plan_;
  const uint64_t most_weight_;
  const size_t group_size_;
  size_t group_rows_ = 0;
  Slice slice_;
};

}  // namespace beehaul::orc
