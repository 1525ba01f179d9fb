#pragma once

#include <vector>

#include "publish/journal.h"
#include "publish/publisher.h"
#include "publish/workspace.h"

namespace beehaul::publish {

// Turns changes into a journal, and puts in the workspace all that its steps will need: once the
// run is committed, only renames are left. Needs the lock, and changes nothing that readers see.
Journal Prepare(const Site& site, const Workspace& workspace, Receipt receipt, Plan plan,
                const Runtime& runtime);

}  // namespace beehaul::publish
