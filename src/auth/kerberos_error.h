#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "beehaul/error.h"

namespace beehaul {

// The Error for a failure `code` of the Kerberos library, with the cause in plain words and the
// fix. `action` is what failed: "cannot log in as etl@EXAMPLE.COM". `detail` is the library's text.
Error KerberosError(int32_t code, std::string_view action, const std::string& detail);

}  // namespace beehaul
