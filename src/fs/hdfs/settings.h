#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "auth/credentials.h"
#include "base/runtime.h"
#include "config/hadoop_config.h"
#include "fs/hdfs/name_service.h"

namespace beehaul::hdfs {

// When a write that has lost a DataNode must find another.
enum class Replacement { kNever, kWhenHalfAreLost, kAlways };

// Every key of the site files that the client follows.
struct Settings {
  // Without site files, a keytab or principal implies Kerberos at whatever level the servers offer.
  static Settings From(const HadoopConfig& config, const LoginOptions& login);

  // "@REALM" of the servers: the NameNode's if that is set, else that of the principal `user`.
  std::string ServerRealm(const std::string& user) const;

  bool secure = false;
  bool may_fall_back_to_simple = false;
  Protections rpc_protections;
  Protections data_protections;  // empty if DataNodes take no SASL
  std::string namenode_principal;
  std::string namenode_principal_pattern;
  std::string auth_to_local;

  std::chrono::milliseconds connect_timeout{};
  std::chrono::milliseconds call_timeout{};
  std::chrono::milliseconds datanode_timeout{};
  // How long a call is tried again through a failover or safe mode.
  std::chrono::milliseconds retry_window{};
  bool dial_datanodes_by_name = false;

  uint32_t umask = 0;
  std::optional<uint64_t> block_size;  // unset means the NameNode's own
  std::optional<uint64_t> replication;
  Replacement replacement = Replacement::kWhenHalfAreLost;
  bool replacement_is_optional = false;
  bool keeps_trash = false;
  std::string homes;
};

// What every part of one client shares.
struct Context {
  NameService service;
  Settings settings;
  std::shared_ptr<Credentials> credentials;
  const Runtime& runtime;
};

}  // namespace beehaul::hdfs
