#pragma once

#include <vector>

#include "cli/invocation.h"
#include "cli/verb.h"

namespace beehaul::cli {

// The flags of every verb together.
std::vector<FlagGroup> AllFlags();

// Fills in those of `flags` that the command line left out: from their BEEHAUL_* variables, and
// then from the profile.
void AddStoredSettings(const std::vector<FlagGroup>& flags, Invocation::Settings& settings);

}  // namespace beehaul::cli
