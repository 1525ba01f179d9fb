#pragma once

#include <vector>

#include "job/compact/context.h"
#include "job/compact/ledger.h"
#include "job/compact/plan.h"
#include "publish/site.h"

namespace beehaul::compact {

inline constexpr const char* kMergeRoute = "merge";

struct FolderWork {
  Path folder;
  CompactedPart part;
  FolderPlan plan;
};

// Runs the tasks of some folders and publishes the results together. Each part gets its outcome; a
// folder that fails does not hold back the others.
void RunWave(const publish::Site& site, std::vector<FolderWork>& wave, const Context& context,
             Ledger& ledger);

}  // namespace beehaul::compact
