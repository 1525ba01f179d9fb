#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "base/strings.h"

namespace beehaul::test {

// An empty local folder that goes away with this object.
class TemporaryFolder {
 public:
  TemporaryFolder() { std::filesystem::create_directory(path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  // A native path.
  std::string operator/(const std::string& name) const { return (path_ / name).string(); }

  // Every file and folder below it, relative and sorted.
  std::vector<std::string> Contents() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
      names.push_back(entry.path().lexically_relative(path_).generic_string());
    }
    std::ranges::sort(names);
    return names;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("beehaul-" + RandomHex(12));
};

}  // namespace beehaul::test
