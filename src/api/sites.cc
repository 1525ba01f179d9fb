#include "api/sites.h"

#include "api/hive_connection.h"
#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul {

publish::TableAccess AccessTable(const std::string& target, const std::string& location,
                                 Session& session) {
  hive::TableName name = hive::TableName::Parse(target);
  return {.client = ConnectToHive(session),
          .name = std::move(name),
          .file_systems = &session.file_systems(),
          .location = location};
}

publish::Site OpenSite(const std::string& target, Session& session) {
  if (!hive::IsHivePlace(target)) {
    const Location root = session.file_systems().Locate(target);
    return {.root = root, .name = root.Spell()};
  }
  const publish::TableSites sites(AccessTable(target, "", session));
  if (!sites.folder().file_system) {
    throw Error(ErrorKind::kUsage, "hive.unsupported_table", target + " is not a folder of files");
  }
  return sites.InTable();
}

TargetSites FindSites(const std::string& target, const std::string& location, Session& session) {
  if (hive::IsHivePlace(target)) {
    const publish::TableSites sites(AccessTable(target, location, session));
    return {.name = sites.access().name.Spell(),
            .exists = sites.table().has_value(),
            .sites = sites.InUse()};
  }
  publish::Site site = OpenSite(target, session);
  TargetSites found{.name = site.name, .exists = site.files().Stat(site.root.path).has_value()};
  if (Lowercase(target).ends_with(".orc")) {
    found.file = site.root.path.Name();
    site.root.path = site.root.path.Parent();
  }
  found.sites = {std::move(site)};
  return found;
}

}  // namespace beehaul
