#pragma once

#include "source/database/connection.h"

// What is the same for MySQL and MariaDB through their own library and through ODBC.
namespace beehaul::database {

inline constexpr const char* kMysqlSettings =
    "SET time_zone = '+00:00', net_write_timeout = 86400, sql_select_limit = 18446744073709551615";

// Whether the table's engine gives snapshots. A query's tables are not known.
bool IsInnodbTable(Connection& connection, const TableName& table);

// Snapshots cannot be exported, but those begun while the table is locked against writers agree.
bool ShareMysqlSnapshot(Connection& first, const TableName& table, const Connections& others,
                        const std::function<std::unique_ptr<Connection>()>& connect);

std::optional<std::set<std::string>> OpenMysqlWriters(Connection& connection);

}  // namespace beehaul::database
