#pragma once

#include <vector>

#include "source/database/odbc/handle.h"
#include "source/database/odbc/quirks.h"
#include "source/database/row_collector.h"

namespace beehaul::database::odbc {

// How to fetch each column of a prepared statement: wire_type is a CType, and wire_bytes the room
// that any value fits in, or 0 if there is no useful bound.
std::vector<ResultColumn> DescribeColumns(const Handle& statement, const Quirks& quirks);

}  // namespace beehaul::database::odbc
