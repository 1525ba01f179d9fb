#pragma once

#include "cli/invocation.h"
#include "cli/verb.h"

namespace beehaul::cli {

// Fills in the verb's flags that the command line left out, from their BEEHAUL_* variables.
void AddStoredSettings(const Verb& verb, Invocation::Settings& settings);

}  // namespace beehaul::cli
