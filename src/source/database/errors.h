#pragma once

#include <string>
#include <string_view>

#include "beehaul/error.h"

namespace beehaul::database {

// The Error for what a server or driver said, sorted by its SQLSTATE.
Error DatabaseError(std::string_view sqlstate, std::string_view message, const std::string& place);

// The SQLSTATE that MySQL's or Db2's own error number deserves, where theirs is too vague.
std::string_view SharperState(std::string_view sqlstate, int native_code);

}  // namespace beehaul::database
