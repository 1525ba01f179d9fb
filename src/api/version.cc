#include "beehaul/version.h"

namespace beehaul {

std::string_view Version() { return BEEHAUL_VERSION; }

}  // namespace beehaul
