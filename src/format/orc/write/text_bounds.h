#pragma once

#include <span>
#include <string_view>

#include "format/orc/statistics.h"

namespace beehaul::orc {

// A minimum and a maximum that every reader can trust. They are the extremes themselves unless one
// is very long, or sorts differently in Java (by UTF-16 units) than elsewhere (by bytes); then it
// is shortened into a bound. Leaving it out instead would make old readers skip the rows.
StringStatistics BoundsOfTexts(std::span<const std::string_view> texts);

}  // namespace beehaul::orc
