#include "column/bad_rows.h"

#include <algorithm>

#include "column/gather.h"

namespace beehaul {

std::shared_ptr<const RowOrigins> NumberedRows(std::string source, uint64_t rows_before) {
  struct Numbered final : RowOrigins {
    RowOrigin Locate(size_t row) const override { return {source, rows_before + row + 1}; }
    std::string source;
    uint64_t rows_before = 0;
  };
  auto origins = std::make_shared<Numbered>();
  origins->source = std::move(source);
  origins->rows_before = rows_before;
  return origins;
}

Batch SetAside(const Schema& schema, Batch batch, std::vector<BadRow> bad_rows) {
  if (bad_rows.empty()) return batch;
  std::ranges::stable_sort(bad_rows, {}, &BadRow::row);
  std::vector<size_t> dropped;
  for (BadRow& bad : bad_rows) {
    if (!dropped.empty() && dropped.back() == bad.row) continue;
    dropped.push_back(bad.row);
    bad.reject.origin = batch.origins->Locate(bad.row);
    batch.rejects.push_back(std::move(bad.reject));
  }
  Batch kept = WithoutRows(schema, batch, dropped);
  kept.rejects = std::move(batch.rejects);
  if (std::ranges::all_of(kept.rejects, [&](const Reject& reject) {
        return reject.origin.source == kept.rejects.front().origin.source;
      })) {
    std::ranges::stable_sort(kept.rejects, {}, [](const Reject& r) { return r.origin.line; });
  }
  return kept;
}

void BlameParentRows(const Column& parent, std::vector<BadRow> inside,
                     std::vector<BadRow>& bad_rows) {
  for (BadRow& bad : inside) {
    if (!parent.offsets.empty()) {
      const auto* after = std::ranges::upper_bound(parent.offsets, static_cast<int64_t>(bad.row));
      bad.row = after - parent.offsets.begin() - 1;
    }
    bad_rows.push_back(std::move(bad));
  }
}

}  // namespace beehaul
