#include "job/load_task.h"

namespace beehaul {

LoadTaskResult RunLoadTask(const LoadPlan& plan, const std::vector<Split>& splits, Source& source,
                           const Staging& staging, SinkOptions options, const Runtime& runtime) {
  uint64_t bytes_total = 0;
  for (const Split& split : splits) bytes_total += split.bytes;

  LoadTaskResult result;
  Sink sink(plan.shape, staging, std::move(options), runtime);
  for (const Split& split : splits) {
    const auto reader = source.Read(split, plan.requests);
    while (std::optional<Batch> batch = reader->Next()) {
      runtime.ThrowIfStopped();
      result.rows_read += batch->rows + batch->rejects.size();
      sink.Append(std::move(*batch));
      runtime.Advance(
          {"loading", result.rows_read, result.bytes_read + reader->BytesRead(), bytes_total});
    }
    result.bytes_read += reader->BytesRead();
    result.lines_skipped += reader->LinesSkipped();
  }
  result.files = sink.Finish();
  result.digest = sink.digest();
  return result;
}

}  // namespace beehaul
