#pragma once

#include <string>

#include "api/session.h"
#include "publish/site.h"

namespace beehaul {

// Where files are published by rename for a folder, or for a Hive table ("hive:db.t") that exists.
publish::Site OpenSite(const std::string& target, Session& session);

}  // namespace beehaul
