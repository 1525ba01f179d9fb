#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "beehaul/batch.h"
#include "sink/staging.h"

namespace beehaul {

// A batch with each partition's rows side by side, in their first order.
struct RoutedBatch {
  struct Run {
    std::string key;  // equal for the rows of one partition; DecodePartition() reads it
    uint32_t begin = 0;
    uint32_t end = 0;
  };

  Batch batch;  // without the partition keys; it shares no memory with the input
  std::vector<Run> runs;
  size_t memory = 0;
};

// `batch` has the layout's columns and then its partition keys. As in Hive, an empty string goes to
// the partition of NULLs.
RoutedBatch Route(const Layout& layout, const Batch& batch);

PartitionValues DecodePartition(std::string_view key);

}  // namespace beehaul
