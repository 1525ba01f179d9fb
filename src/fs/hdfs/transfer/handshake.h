#pragma once

#include <memory>

#include "auth/digest_md5.h"
#include "net/connection.h"

namespace beehaul::hdfs {

// The DataNode does not accept the token or key; a fresh one may do.
inline constexpr const char* kDataNodeRefusedLogin = "hdfs.datanode_refused_login";

// Logs in to a DataNode with SASL, and returns the connection under whatever protection they agree.
std::unique_ptr<net::Connection> ShakeHands(std::unique_ptr<net::Connection> raw,
                                            DigestLogin login);

}  // namespace beehaul::hdfs
