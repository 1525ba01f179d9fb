#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "beehaul/batch.h"

namespace beehaul::orc {

// Stretches of every shape that a run can take, between `least` and `most`.
std::vector<int64_t> RandomIntegers(std::mt19937_64& random, size_t count, int64_t least,
                                    int64_t most);

// With extremes, and with no, few, most or only NULLs.
Batch RandomBatch(std::mt19937_64& random, const Schema& schema, size_t rows);

}  // namespace beehaul::orc
