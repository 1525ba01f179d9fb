#pragma once

#include <string>
#include <string_view>
#include <system_error>

#include "beehaul/error.h"

namespace beehaul::os {

// The Error for a failed file call, under the codes of fs/file_system.h. `action` follows "cannot".
Error FileError(std::error_code cause, std::string_view action, const std::string& path);

// A read reached the end of the file before the bytes it was promised.
Error CutShort(const std::string& path);
// The run was asked to stop while a read waited.
Error ReadInterrupted();

}  // namespace beehaul::os
