#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "source/source.h"

namespace beehaul {

struct SourcePartition {
  std::vector<std::optional<std::string>> values;  // one for each key; nothing for NULL
  std::unique_ptr<Source> rows;                    // typed, with the columns of the whole
};

struct PartitionedRows {
  std::string name;
  std::string fingerprint;
  Schema columns;
  bool named = true;  // as in SourceColumns
  Schema keys;
  std::vector<SourcePartition> partitions;
};

// The rows of each partition in turn, with its keys as further columns.
std::unique_ptr<Source> JoinPartitions(PartitionedRows whole);

}  // namespace beehaul
