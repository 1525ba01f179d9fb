#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "beehaul/cluster.h"

namespace beehaul {

struct ConfiguredValue {
  std::string name;
  std::string value;   ///< with secrets hidden
  std::string origin;  ///< a file, or "environment"
};

/// What a job with these options would take from Hadoop's variables and XML files, and the Hive URL
/// where that comes from them. It contacts no server.
std::vector<ConfiguredValue> DescribeConfiguration(const ClusterOptions& cluster);

/// The value of the setting `name`, with *** for whatever in it may be a password, key or token.
std::string HideSecrets(std::string_view name, const std::string& value);

}  // namespace beehaul
