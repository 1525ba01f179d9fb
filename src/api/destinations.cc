#include "api/destinations.h"

#include "api/sites.h"
#include "beehaul/error.h"
#include "publish/path_destinations.h"
#include "publish/table_destination.h"

namespace beehaul {

std::unique_ptr<Destination> OpenDestination(const std::string& target,
                                             const TargetOptions& options, const OrcOptions& orc,
                                             Session& session) {
  if (hive::IsHivePlace(target)) {
    return publish::OpenTable(AccessTable(target, options.location, session), options, orc,
                              session.runtime());
  }
  if (target.empty() || target == "-") {
    throw Error(ErrorKind::kUsage, "publish.no_target", "the target is not a file, folder or table")
        .Hint("name a file that ends in .orc, a folder, or hive:db.table");
  }
  const TargetSites found = FindSites(target, "", session);
  if (found.file.empty())
    return publish::OpenFolder(found.sites[0], options, orc, session.runtime());
  return publish::OpenFile(found.sites[0], found.file, options, orc, session.runtime());
}

}  // namespace beehaul
