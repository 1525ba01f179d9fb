#pragma once

#include <optional>
#include <string>

#include "source/database/odbc/handle.h"
#include "source/database/odbc/quirks.h"
#include "source/database/row_collector.h"

namespace beehaul::database::odbc {

// Fetches all the rows of an executed statement: in blocks, unless a column may be of any length
// and the driver cannot go back for the rest of a value.
void FetchRows(const Handle& statement, const Quirks& quirks, RowCollector& rows);

// The whole of one value of the current row, however long. Nothing for NULL.
std::optional<std::string> WholeValue(const Handle& statement, size_t index, CType as);

}  // namespace beehaul::database::odbc
