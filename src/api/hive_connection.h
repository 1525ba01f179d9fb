#pragma once

#include <memory>

#include "hive/client.h"

namespace beehaul {

class Session;

// A new session on the HiveServer2 that the options or hive-site.xml name. It connects and logs in
// before it returns, and must not outlive `session`.
std::unique_ptr<hive::Client> ConnectToHive(Session& session);

}  // namespace beehaul
