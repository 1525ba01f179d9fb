#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "fs/hdfs/settings.h"
#include "net/connection.h"

namespace beehaul::hdfs {

struct Login {
  std::unique_ptr<net::Connection> connection;  // ready for calls
  std::string user;                             // a principal, or a plain name
  bool is_secure = false;
};

// Connects to one NameNode, and logs in by token, by Kerberos or by name alone.
Login LogIn(const Context& context, const net::Endpoint& node, std::string_view client_id);

}  // namespace beehaul::hdfs
