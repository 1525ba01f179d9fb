#include "api/whole_database.h"

#include <string>

#include "hive/catalog.h"

namespace beehaul {

bool IsWholeDatabase(std::string_view place) {
  return place == "hive:*" || (hive::IsHivePlace(place) && place.ends_with(".*"));
}

std::vector<hive::TableName> TablesOfDatabase(std::string_view place, hive::Client& client) {
  // The database is spelled as it is in a table's name.
  place.remove_suffix(1);
  hive::Catalog catalog(client);
  return catalog.ListTables(
      catalog.Qualify(hive::TableName::Parse(std::string(place) + "any")).database);
}

}  // namespace beehaul
