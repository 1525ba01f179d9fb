#pragma once

#include <string>

#include "fs/hdfs/settings.h"

namespace beehaul::hdfs {

// The whole principal of the NameNode at `host`, which calls itself `announced` ("hdfs/nn1").
// Throws unless the settings allow that name: otherwise anyone with a service's keytab could pose
// as the NameNode. `user` is the principal that is logging in.
std::string CheckServerPrincipal(const Settings& settings, const std::string& announced,
                                 const std::string& host, const std::string& user);

}  // namespace beehaul::hdfs
