#pragma once

#include <string_view>

namespace beehaul {

bool HasWildcard(std::string_view text);

// Whether one name matches a pattern of *, ? and classes such as [a-c] or [!0-9].
bool MatchesGlob(std::string_view pattern, std::string_view name);

}  // namespace beehaul
