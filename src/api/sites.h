#pragma once

#include <string>
#include <vector>

#include "api/session.h"
#include "publish/site.h"
#include "publish/table_sites.h"

namespace beehaul {

// Where files are published by rename for a folder, or for a Hive table ("hive:db.t") that exists.
publish::Site OpenSite(const std::string& target, Session& session);

// Where the runs on a target keep their records.
struct TargetSites {
  std::string name;
  std::string file;  // set if the target is one file, in the root of its only site
  bool exists = false;
  std::vector<publish::Site> sites;
};

// `location` is where a table that does not exist would go.
TargetSites FindSites(const std::string& target, const std::string& location, Session& session);

publish::TableAccess AccessTable(const std::string& target, const std::string& location,
                                 Session& session);

}  // namespace beehaul
