#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fs/hdfs/wire.h"

// The frames of Hadoop's RPC, version 9.
namespace beehaul::hdfs {

inline constexpr std::string_view kClientProtocol =
    "org.apache.hadoop.hdfs.protocol.ClientProtocol";

// A NameNode knows a repeated call by its client and number, and answers it as it did before.
struct CallId {
  std::string_view client;
  int32_t number = 0;
  int32_t retries = -1;
};

// `body` is one or more delimited messages.
std::string RequestFrame(const CallId& id, std::string_view body);

struct Reply {
  int32_t call_number = 0;
  std::string result;
  std::optional<Error> failure;
  bool is_fatal = false;  // the server is closing the connection
};

Reply ReadReply(net::Connection& connection);

}  // namespace beehaul::hdfs
