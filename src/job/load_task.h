#pragma once

#include <cstdint>
#include <vector>

#include "job/load_plan.h"
#include "sink/sink.h"

namespace beehaul {

struct LoadTaskResult {
  std::vector<StagedFile> files;
  uint64_t rows_read = 0;
  uint64_t lines_skipped = 0;
  uint64_t bytes_read = 0;
  RowDigest digest;
};

// Reads some splits into staged files. It changes nothing that a reader sees.
LoadTaskResult RunLoadTask(const LoadPlan& plan, const std::vector<Split>& splits, Source& source,
                           const Staging& staging, SinkOptions options, const Runtime& runtime);

}  // namespace beehaul
