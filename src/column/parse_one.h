#pragma once

#include <string>
#include <string_view>

#include "beehaul/batch.h"
#include "beehaul/schema.h"

namespace beehaul {

// A column of one row, for a value that stands alone, such as a partition key's. Throws a data
// Error that names `field` if the text does not fit its type.
Column ParseOneValue(const Field& field, std::string_view text);

// The one way that ValueText() spells the same value: "007" as an int is "7".
std::string RespellValue(const Field& field, std::string_view text);

}  // namespace beehaul
