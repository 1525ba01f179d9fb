#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "beehaul/cluster.h"
#include "beehaul/control.h"
#include "beehaul/receipt.h"

namespace beehaul {

/// The user's word on a statement whose outcome cannot be found out.
enum class Assumption { kNone, kDone, kUndone };

struct RecoverSpec {
  std::string target;  ///< "hive:db.*" is every table of a database
  /// The location that the interrupted run was given, if its table does not exist yet.
  std::string location;
  Assumption assume = Assumption::kNone;
  bool dry_run = false;
  ClusterOptions cluster;
};

struct RecoverReport {
  std::string target;
  std::vector<Receipt> finished;
  std::vector<Receipt> undone;
  /// In a dry run: the runs that are committed and not settled, living ones included.
  std::vector<Receipt> pending;
  /// Folders of runs that died before they changed anything.
  uint64_t discarded = 0;
};

/// Finishes or undoes the interrupted runs of a file, folder or table. It waits for a living one.
RecoverReport Recover(const RecoverSpec& spec, const Control& control = {});

}  // namespace beehaul
