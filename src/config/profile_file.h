#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "beehaul/profile.h"

namespace beehaul {

// The profile `name`, else the default one, of a config.toml that was read from `file`.
Profile ParseProfile(std::string_view toml, const std::string& file,
                     const std::optional<std::string>& name);

}  // namespace beehaul
