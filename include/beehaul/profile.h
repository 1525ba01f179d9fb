#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace beehaul {

/// A named set of flag values from config.toml.
struct Profile {
  std::string name;  ///< empty when none applies
  std::string file;  ///< empty when there is none
  /// By flag name, without dashes. An array gives several values.
  std::map<std::string, std::vector<std::string>> values;
};

/// The file that BEEHAUL_CONFIG names, else beehaul/config.toml in the user's configuration folder.
/// It need not exist.
std::optional<std::string> ProfilesFile();

/// Without a `name`, gives the file's default profile, if there is a file and it has one.
/// Throws a usage Error that names the line at fault.
Profile LoadProfile(const std::optional<std::string>& name);

}  // namespace beehaul
