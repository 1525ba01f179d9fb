#pragma once

#include <string>

#include "fs/file_system.h"

namespace beehaul::local {

// `native` is a path as the operating system spells it, perhaps relative. Every location shares one
// FileSystem, which keeps no trash and neither reads nor sets ACLs.
Location Locate(const std::string& native);

}  // namespace beehaul::local
