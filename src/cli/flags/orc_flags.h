#pragma once

#include "beehaul/orc_options.h"
#include "cli/invocation.h"
#include "cli/verb.h"

namespace beehaul::cli {

FlagGroup OrcFlags();

OrcOptions ReadOrcOptions(const Invocation& invocation);

}  // namespace beehaul::cli
