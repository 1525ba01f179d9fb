#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "base/os/liveness.h"

namespace beehaul::os {

uint64_t ProcessId() { return static_cast<uint64_t>(getpid()); }

bool ProcessIsGone(uint64_t id) { return kill(static_cast<pid_t>(id), 0) != 0 && errno == ESRCH; }

}  // namespace beehaul::os
