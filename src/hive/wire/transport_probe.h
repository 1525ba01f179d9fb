#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "net/connection.h"

namespace beehaul::hive {

enum class Transport { kSasl, kNoSasl, kHttp, kTls };

// What a server speaks, judged by how it turns down an empty login and an empty call. A server that
// is sent the wrong thing often just hangs up, so this is asked only to explain such a failure.
std::optional<Transport> ProbeTransport(
    const std::function<std::unique_ptr<net::Connection>()>& connect);

}  // namespace beehaul::hive
