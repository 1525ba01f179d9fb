#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "beehaul/cluster.h"
#include "beehaul/control.h"
#include "beehaul/error.h"

namespace beehaul {

/// Patterns are globs, matched against the name of a file or folder.
struct GatherOptions {
  std::vector<std::string> include = {"*.txt"};
  std::vector<std::string> exclude = {".git", ".svn", ".hg", ".bzr", "CVS"};
  /// Every occurrence is removed from a folder's name to make its file's name.
  std::string strip_from_name;
  /// Whether a file that is already in the target may be replaced.
  bool overwrite = false;
};

struct GatherSpec {
  std::vector<std::string> folders;  ///< paths or globs
  std::string target;                ///< a folder, made if it is missing
  GatherOptions options;
  bool dry_run = false;
  ClusterOptions cluster;
  Resources resources;
};

struct GatheredFolder {
  std::string folder;
  std::string file;  ///< empty when the folder had nothing to gather
  uint64_t files_read = 0;
  uint64_t bytes = 0;  ///< written; in a dry run, to be read
};

struct GatherReport {
  std::vector<GatheredFolder> folders;
};

/// Joins the files in and below each folder, in name order, into `target`/<folder's name>.txt. A
/// newline is added after a file that lacks one; nothing else changes, and neither do the sources.
GatherReport Gather(const GatherSpec& spec, const Control& control = {});

}  // namespace beehaul
