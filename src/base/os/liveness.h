#pragma once

#include <cstdint>

namespace beehaul::os {

uint64_t ProcessId();
// Whether no process on this machine has this id. False when in doubt.
bool ProcessIsGone(uint64_t id);

}  // namespace beehaul::os
