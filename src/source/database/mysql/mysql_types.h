#pragma once

#include "source/database/mysql/libmariadb.h"
#include "source/database/row_collector.h"

namespace beehaul::database {

// How to fetch a column of a connection whose character set is utf8mb4.
ResultColumn MysqlColumn(const Libmariadb::Field& field);

}  // namespace beehaul::database
