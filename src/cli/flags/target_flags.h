#pragma once

#include "beehaul/target_options.h"
#include "cli/invocation.h"
#include "cli/verb.h"

namespace beehaul::cli {

FlagGroup TargetFlags();
TargetOptions ReadTargetOptions(const Invocation& invocation);

}  // namespace beehaul::cli
