#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include "beehaul/error.h"

namespace beehaul::os {

// The Error for a failed file call, under the codes of fs/file_system.h. `action` follows "cannot".
Error FileError(std::error_code cause, std::string_view action, const std::string& path);

}  // namespace beehaul::os
