#pragma once

#include "beehaul/batch.h"
#include "beehaul/schema.h"

namespace beehaul {

// The same rows under the types of `to`, column for column; CanConvert() must hold for each. A row
// with a value that does not fit moves to the batch's rejects, under the column's name in `to`.
Batch ConvertBatch(const Schema& from, const Schema& to, Batch batch);

}  // namespace beehaul
