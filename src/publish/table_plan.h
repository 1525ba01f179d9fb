#pragma once

#include <vector>

#include "publish/request.h"
#include "publish/table_sites.h"

namespace beehaul::publish {

// A partition that a run has rows for, or the whole of a table without partitions.
struct TablePart {
  PartitionValues values;
  std::string name;  // "dt=2026-03-01"
  Location folder;
  bool exists = false;  // as far as Hive knows
};

// In the order of `values`. Refuses partitions in another format than the table's.
std::vector<TablePart> FindParts(const TableSites& sites, const Schema& keys,
                                 const std::vector<PartitionValues>& values);

// What the options' mode replaces in `part`, whose data is `entries`. Throws if the mode does not
// allow what is there.
std::vector<FileStatus> ReplacedIn(const TablePart& part, std::vector<FileStatus> entries,
                                   const TargetOptions& options);

// Needs the lock.
Plan PlanTable(const TableSites& sites, const Layout& layout, const TargetOptions& options,
               Handover handover, FilesByPartition groups);

std::vector<PartitionValues> PartitionsOf(const FilesByPartition& groups);

}  // namespace beehaul::publish
