#pragma once

#include <string>
#include <vector>

#include "source/database/selection.h"

namespace beehaul::database {

bool HoldsWholeNumbers(const Type& type);

// Up to about `most` conditions on a whole-number column. Every possible row meets exactly one,
// whatever happens to the table meanwhile. None if the rows are too few to be worth dividing, which
// is when their keys span less than `least_span`.
std::vector<std::string> KeyRanges(Connection& connection, const Selection& selection,
                                   const ResultColumn& key, size_t most, Int128 least_span);

}  // namespace beehaul::database
