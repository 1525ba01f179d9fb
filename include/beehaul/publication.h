#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace beehaul {

/// What a run changed in its target.
struct Publication {
  std::string target;  ///< spelled in full
  std::string route;   ///< how the files got there, such as "rename" or "load data"
  std::string run_id;
  bool done_before = false;      ///< an earlier run with this id was published; nothing changed now
  std::vector<std::string> ddl;  ///< statements that created or altered the table
  uint64_t rows = 0;
  uint64_t files_added = 0;
  uint64_t files_retired = 0;
  uint64_t partitions = 0;
};

}  // namespace beehaul
