#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "beehaul/cluster.h"
#include "beehaul/control.h"

/// Files as bytes, in HDFS or on this machine.
namespace beehaul {

struct FilesSpec {
  /// Paths, which may be globs in every call but MakeFolders().
  std::vector<std::string> places;
  /// For CopyFiles() and MoveFiles(): a new name, or a folder to put `places` in. It is a folder if
  /// one is there, if it ends in '/', or if there are several places.
  std::string target;

  /// For ListFiles() and RemoveFiles(): also what folders hold, at every depth.
  bool recursive = false;
  /// For CopyFiles(): replace files that are in the way. They go to the trash where there is one.
  bool overwrite = false;
  /// For RemoveFiles(): delete at once, even where there is a trash.
  bool skip_trash = false;
  /// Checks and counts, and changes nothing.
  bool dry_run = false;

  ClusterOptions cluster;
  Resources resources;
};

struct FileEntry {
  std::string path;
  bool is_folder = false;
  uint64_t bytes = 0;
  int64_t modified_ms = 0;  ///< since 1970
  uint32_t mode = 0;
  std::string owner;
  std::string group;
};

struct FileChange {
  std::string path;
  std::string new_path;  ///< where it was moved, or its place in the trash; else empty
};

struct CopyReport {
  uint64_t files = 0;
  uint64_t bytes = 0;
};

/// Each file named, and the entries of each folder named.
std::vector<FileEntry> ListFiles(const FilesSpec& spec, const Control& control = {});

/// Hands the files' bytes to `take`, in order.
CopyReport ReadFiles(const FilesSpec& spec, const std::function<void(std::string_view)>& take,
                     const Control& control = {});

/// Copies files and folders, many at once; "-" is standard input. Everything is written under
/// hidden names first, so each new file or folder appears whole or not at all.
CopyReport CopyFiles(const FilesSpec& spec, const Control& control = {});

/// With their parents. A folder that is there already is no change.
std::vector<FileChange> MakeFolders(const FilesSpec& spec, const Control& control = {});

/// Within one file system. Never replaces anything.
std::vector<FileChange> MoveFiles(const FilesSpec& spec, const Control& control = {});

/// To the trash, where the file system keeps one.
std::vector<FileChange> RemoveFiles(const FilesSpec& spec, const Control& control = {});

/// Whether `place` has no scheme, and so is local, while the settings name an HDFS in which
/// Hadoop's own shell would look for it.
bool IsAmbiguousPlace(const std::string& place, const ClusterOptions& cluster);

}  // namespace beehaul
