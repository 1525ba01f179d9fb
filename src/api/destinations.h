#pragma once

#include <memory>
#include <string>

#include "api/session.h"
#include "beehaul/orc_options.h"
#include "beehaul/target_options.h"
#include "publish/destination.h"

namespace beehaul {

// `target` is a Hive table ("hive:db.t"), one file (it ends in ".orc") or a folder. The session
// must outlive the result.
std::unique_ptr<Destination> OpenDestination(const std::string& target,
                                             const TargetOptions& options, const OrcOptions& orc,
                                             Session& session);

}  // namespace beehaul
