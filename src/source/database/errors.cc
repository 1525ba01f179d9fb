#include "source/database/errors.h"

#include <array>

#include "base/strings.h"

namespace beehaul::database {
namespace {

struct StateClass {
  std::string_view prefix;
  ErrorKind kind;
  const char* code;
  const char* hint;
};

constexpr const char* kCheckName = "check the name, its schema and its letter case";
constexpr const char* kRunAgain = "check that the server is up and reachable, then run it again";

// The first that matches.
constexpr std::array<StateClass, 14> kStateClasses{{
    {"28", ErrorKind::kAuthentication, "database.login", "check --user and --password-file"},
    {"08", ErrorKind::kUnreachable, "database.unreachable", kRunAgain},
    {"57", ErrorKind::kUnreachable, "database.unreachable", kRunAgain},
    {"HYT", ErrorKind::kUnreachable, "database.unreachable", kRunAgain},
    {"53300", ErrorKind::kBusy, "database.busy", "lower --parallel, or run it again later"},
    {"40", ErrorKind::kBusy, "database.busy", "run it again"},
    {"42501", ErrorKind::kPermission, "database.permission", "ask for SELECT on the table"},
    {"42P01", ErrorKind::kNotFound, "database.not_found", kCheckName},
    {"42S02", ErrorKind::kNotFound, "database.not_found", kCheckName},
    {"3D", ErrorKind::kNotFound, "database.not_found", "check the database's name"},
    {"IM002", ErrorKind::kNotFound, "database.no_data_source", "list them with odbcinst -q -s"},
    {"22", ErrorKind::kData, "database.bad_value", "leave the value out with --where or --query"},
    {"42", ErrorKind::kUsage, "database.sql", "check --table, --query and --where"},
    {"", ErrorKind::kUsage, "database.refused", ""},
}};

}  // namespace

Error DatabaseError(std::string_view sqlstate, std::string_view message, const std::string& place) {
  const StateClass* match = kStateClasses.data();
  while (!sqlstate.starts_with(match->prefix)) ++match;
  return Error(match->kind, match->code, "cannot read the database: " + std::string(Trim(message)))
      .With("database", place)
      .With("SQLSTATE", std::string(sqlstate))
      .Hint(match->hint);
}

std::string_view SharperState(std::string_view sqlstate, int native_code) {
  if (native_code == -30082) return "28000";
  if (sqlstate != "HY000" && sqlstate != "42000") return sqlstate;
  if (native_code == 1044 || native_code == 1142 || native_code == 1143 || native_code == 1227) {
    return "42501";
  }
  if (native_code == 1049) return "3D000";
  return native_code >= 2002 && native_code <= 2013 ? "08006" : sqlstate;
}

}  // namespace beehaul::database
