#include "source/database/mysql/mysql_session.h"

#include <thread>

#include "beehaul/error.h"

namespace beehaul::database {

bool IsInnodbTable(Connection& connection, const TableName& table) {
  if (table.parts.empty()) return false;
  try {
    const std::string ddl =
        connection.Query("SHOW CREATE TABLE " + table.sql).at(0).at(1).value_or("");
    return ddl.find("\n) ENGINE=InnoDB") != std::string::npos;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kPermission) throw;
    return false;
  }
}

bool ShareMysqlSnapshot(Connection& first, const TableName& table, const Connections& others,
                        const std::function<std::unique_ptr<Connection>()>& connect) {
  // One connection needs no lock, so it can have a snapshot without knowing a query's tables.
  if (!(table.parts.empty() && others.empty()) && !IsInnodbTable(first, table)) return false;
  std::unique_ptr<Connection> locker;
  if (!others.empty()) {
    try {
      locker = connect();
      // Writers queue behind the request, so it must not wait long.
      locker->Query("SET lock_wait_timeout = 10");
      locker->Query("LOCK TABLES " + table.sql + " READ");
    } catch (const Error&) {
      return false;
    }
  }
  const auto begin = [](Connection& connection) {
    connection.Query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    connection.Query("START TRANSACTION WITH CONSISTENT SNAPSHOT");
  };
  begin(first);
  for (const auto& other : others) begin(*other);
  // Succeeds only if the lock was held all along.
  if (locker) locker->Query("UNLOCK TABLES");
  return true;
}

std::optional<std::set<std::string>> OpenMysqlWriters(Connection& connection) {
  // The server refreshes this list only when it has not been read for a tenth of a second.
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  std::set<std::string> writers;
  try {
    for (const auto& row : connection.Query(
             "SELECT trx_id FROM information_schema.innodb_trx WHERE trx_tables_locked > 0")) {
      writers.insert(row[0].value_or(""));
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kPermission) throw;
    return std::nullopt;
  }
  return writers;
}

}  // namespace beehaul::database
