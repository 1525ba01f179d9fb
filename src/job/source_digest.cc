#include "job/source_digest.h"

#include "base/workers.h"
#include "column/convert_batch.h"

namespace beehaul {
namespace {

SourceDigest DigestBatch(const Schema& delivered, const DigestPlan& plan, Batch batch) {
  batch = ConvertBatch(delivered, plan.schema, std::move(batch));
  SourceDigest part{.rejects = batch.rejects.size()};
  if (!batch.rejects.empty()) part.first_reject = std::move(batch.rejects.front());
  if (plan.select) batch = plan.select(std::move(batch));
  Schema kept = plan.schema;
  kept.fields.resize(batch.columns.size());
  part.digest.Add(kept, batch);
  return part;
}

void AddDigest(SourceDigest& total, SourceDigest part) {
  total.digest += part.digest;
  total.rejects += part.rejects;
  if (!total.first_reject) total.first_reject = std::move(part.first_reject);
}

}  // namespace

DigestPlan DigestPlan::Whole(const Schema& columns) {
  DigestPlan plan{.schema = columns};
  for (const Field& field : columns.fields) {
    plan.requests.push_back({plan.requests.size(), field.type});
  }
  return plan;
}

SourceDigest DigestSource(Source& source, const DigestPlan& plan, const Runtime& runtime) {
  Schema delivered;
  for (const ColumnRequest& request : plan.requests) delivered.fields.push_back({"", request.type});
  // Each reader uses all the workers, so there is nothing to gain from small splits.
  const std::vector<Split> splits = source.Splits(uint64_t{1} << 40);
  Progress progress{plan.phase};
  for (const Split& split : splits) progress.bytes_total += split.bytes;

  SourceDigest total;
  OrderedWork<SourceDigest> parts(runtime.workers());
  for (const Split& split : splits) {
    const uint64_t bytes_before = progress.bytes_done;
    const std::unique_ptr<BatchReader> reader = source.Read(split, plan.requests);
    while (std::optional<Batch> batch = reader->Next()) {
      progress.rows += batch->rows;
      progress.bytes_done = bytes_before + reader->BytesRead();
      runtime.Advance(progress);
      parts.Push([&, rows = std::move(*batch)]() mutable {
        return DigestBatch(delivered, plan, std::move(rows));
      });
      if (parts.size() > runtime.workers().threads()) AddDigest(total, parts.Pop());
    }
    while (!parts.empty()) AddDigest(total, parts.Pop());
  }
  return total;
}

}  // namespace beehaul
