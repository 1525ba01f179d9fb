#pragma once

#include <memory>
#include <string>

#include "fs/file_system.h"
#include "sink/staging.h"

namespace beehaul::publish {

class Catalog;

// The folder that holds a target's lock, journals and history, and the line to Hive if the target
// is a table.
struct Site {
  Location root;
  std::shared_ptr<Catalog> catalog;
  std::string name;  // the target, as messages spell it
};

// What Hive must hear of a change to one folder.
struct HiveChange {
  PartitionValues partition;
  bool stale_statistics = false;
  bool new_partition = false;
  // Set when the table or partition is to be pointed at the changed folder: where it points now.
  std::string previous_location;
};

}  // namespace beehaul::publish
