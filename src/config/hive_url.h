#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beehaul {

class HadoopConfig;

// A JDBC URL of HiveServer2:
//   jdbc:hive2://HOST[:PORT][,HOST:PORT...]/[DATABASE][;option=...][?setting=...][#variable=...]
// It may hold passwords, so only ToString() is fit for a message.
struct HiveUrl {
  using Pairs = std::map<std::string, std::string, std::less<>>;
  // The value of one of the server's own settings, such as hive.server2.thrift.port.
  using ServerSettings = std::function<std::optional<std::string>(const std::string& key)>;

  std::vector<std::string> hosts;  // ZooKeeper's, where the server is to be discovered
  std::string database;
  Pairs options;    // for the client, such as principal and ssl
  Pairs settings;   // for the session, as by SET
  Pairs variables;  // for ${hivevar:...}

  // Throws a usage Error, which never repeats a value from the text.
  static HiveUrl Parse(std::string_view text);
  // The URL of the server that hive-site.xml describes; nothing if it names no host.
  static std::optional<HiveUrl> FromSite(const HadoopConfig& config);

  // Points this URL at the server with these settings. Options that it has already are kept.
  // False if the settings name no host.
  bool AimAt(const ServerSettings& server);

  // Names are compared without regard to case. An empty value counts as none.
  std::optional<std::string> Option(std::string_view name) const;
  bool OptionIs(std::string_view name, std::string_view value) const;

  // With every secret replaced by ***.
  std::string ToString() const;
};

// Whether a setting of this name may hold a password, key or token.
bool IsSecretName(std::string_view name);

}  // namespace beehaul
