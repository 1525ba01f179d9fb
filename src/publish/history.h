#pragma once

#include <optional>
#include <vector>

#include "beehaul/receipt.h"
#include "publish/site.h"

// The journals of published runs, one file each.
namespace beehaul::publish {

// Where this run's journal is kept. It follows from the run id, if there is one.
Path HistoryFile(const Site& site, const Receipt& receipt);
// A lone file leaves nothing beside itself unless a run id must be remembered.
inline bool IsRemembered(const Receipt& receipt) {
  return receipt.file.empty() || !receipt.run_id.empty();
}

// The run published under the id of `wanted`. Throws a data Error if it had other input.
std::optional<Receipt> FindRunId(const Site& site, const Receipt& wanted);

// Both in no order.
std::vector<FileStatus> ListHistory(const Site& site);
std::vector<Receipt> ReadHistory(const Site& site);

}  // namespace beehaul::publish
