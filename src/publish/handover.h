#pragma once

#include <optional>

#include "beehaul/error.h"
#include "beehaul/recover.h"
#include "publish/journal.h"
#include "publish/lock.h"

namespace beehaul::publish {

// Has Hive take in a committed run's files, one statement for each step, and never repeats an
// append that may have happened. Gives nothing once all are in, and otherwise the Error for which
// the run is to be dropped; its kind is kPartial if some steps took effect.
//
// Throws if the run must wait for recovery.
std::optional<Error> HandOverAll(const Site& site, Lock& lock, const Journal& journal,
                                 Assumption assume);

}  // namespace beehaul::publish
