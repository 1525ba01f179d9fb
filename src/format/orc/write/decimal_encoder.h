#pragma once

#include <cstdint>
#include <span>

#include "format/orc/write/file_plan.h"
#include "format/orc/write/slice.h"

namespace beehaul::orc {

// Each takes at least one unscaled value, and sets both pieces and the statistics.
void EncodeDecimals(std::span<const int64_t> values, const ColumnPlan& column, const FilePlan& plan,
                    ColumnSlice& out);
void EncodeDecimals(std::span<const Int128> values, const ColumnPlan& column, const FilePlan& plan,
                    ColumnSlice& out);

}  // namespace beehaul::orc
