#pragma once

#include <cstdint>
#include <span>

#include "beehaul/arrow_c.h"
#include "beehaul/batch.h"

namespace beehaul::program {

// The type that holds such values exactly. Throws a usage Error where Hive has none.
Type ArrowType(const ArrowSchema& schema, int depth = 0);

// Copies the rows of `array` with these indexes; a negative one gives a NULL.
Column ImportArrow(const ArrowSchema& schema, const ArrowArray& array,
                   std::span<const int64_t> rows);

}  // namespace beehaul::program
