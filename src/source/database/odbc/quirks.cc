#include "source/database/odbc/quirks.h"

#include <array>

#include "source/database/mysql/mysql_session.h"

namespace beehaul::database::odbc {
namespace {

constexpr Quirks MysqlQuirks(std::string_view dbms) {
  return {.dbms = dbms,
          .attributes = "CHARSET=utf8mb4;NO_CACHE=1;FORWARDONLY=1;",
          .settings = kMysqlSettings,
          .narrow_text_is_utf8 = true,
          .moments_as_text = true,
          .is_mysql = true};
}

constexpr std::array<Quirks, 7> kQuirks{{
    {.dbms = "PostgreSQL",
     .attributes = "UseDeclareFetch=1;Fetch=4096;BoolsAsChar=0;LFConversion=0;ByteaAsLongVarBinary="
                   "1;NumericAs=-1;",
     .settings = "SET client_encoding = 'UTF8'; SET TimeZone = 'UTC'; SET extra_float_digits = 3",
     .narrow_text_is_utf8 = true,
     .refetches_in_blocks = true,
     .moments_as_text = true,
     .statements_are_snapshots = true,
     .moment_cast = "::text"},
    MysqlQuirks("MariaDB"),
    MysqlQuirks("MySQL"),
    {.dbms = "DB2", .lengths_are_declared = true},
    {.dbms = "Oracle",
     .lengths_are_declared = true,
     .dates_have_times = true,
     .numbers_may_be_unsized = true,
     .statements_are_snapshots = true},
    {.dbms = "SQLite",
     .narrow_text_is_utf8 = true,
     .moments_as_text = true,
     .statements_are_snapshots = true},
    {},
}};

}  // namespace

const Quirks& QuirksOf(std::string_view dbms_name) {
  const Quirks* match = kQuirks.data();
  while (!dbms_name.starts_with(match->dbms)) ++match;
  return *match;
}

}  // namespace beehaul::database::odbc
