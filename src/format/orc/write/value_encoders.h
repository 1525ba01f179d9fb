#pragma once

#include <cstdint>
#include <span>

#include "format/orc/write/file_plan.h"
#include "format/orc/write/slice.h"

// Each takes at least one value, with the NULLs left out, and sets the pieces and the statistics.
namespace beehaul::orc {

using Integers = std::span<const int64_t>;

// Booleans, integers, dates, and the choices of a union.
void EncodeIntegers(Integers values, const ColumnPlan& column, const FilePlan& plan,
                    ColumnSlice& out);

void EncodeReals(std::span<const double> values, const ColumnPlan& column, const FilePlan& plan,
                 ColumnSlice& out);

void EncodeTimestamps(Integers seconds, std::span<const int32_t> nanos, const FilePlan& plan,
                      ColumnSlice& out);

// The sizes of lists or maps.
void EncodeSizes(Integers sizes, const FilePlan& plan, ColumnSlice& out);

// For a slice that holds no value. Readers expect the message of the column's type even then.
ColumnStatistics EmptyStatistics(const Type& type);

}  // namespace beehaul::orc
