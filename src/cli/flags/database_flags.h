#pragma once

#include "beehaul/database_options.h"
#include "cli/invocation.h"
#include "cli/verb.h"

namespace beehaul::cli {

// Without --incremental, which only `load` can honour.
FlagGroup DatabaseFlags();
DatabaseOptions ReadDatabaseOptions(const Invocation& invocation);

}  // namespace beehaul::cli
