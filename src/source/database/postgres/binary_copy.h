#pragma once

#include <string_view>

#include "source/database/row_collector.h"

namespace beehaul::database {

// How to fetch a PostgreSQL column. Types that Hive lacks are cast to their text.
ResultColumn PostgresColumn(std::string name, unsigned type_oid, int type_modifier);

// Reads one message of a binary COPY: a row, perhaps after the header, or the trailer.
void ReadCopyMessage(std::string_view message, RowCollector& rows);

}  // namespace beehaul::database
