#pragma once

#include <string_view>
#include <vector>

#include "beehaul/batch.h"

namespace beehaul::orc {

// The rows, in order, that hold at any depth a value which readers would get back changed. Returns
// at once for a type that has no timestamp in it.
std::vector<size_t> UnstorableRows(const Type& type, const Column& column);

inline constexpr std::string_view kUnstorableReason =
    "ORC cannot store a time from 1969-12-31 23:59:59.001 to 23:59:59.999999999: readers would "
    "show it a second late";

}  // namespace beehaul::orc
