#pragma once

#include <functional>
#include <vector>

#include "base/runtime.h"
#include "beehaul/files.h"
#include "fs/file_system.h"

// Each of these checks all its operands before it changes anything.
namespace beehaul::files {

std::vector<FileChange> MakeFolders(const FilesSpec& spec, FileSystems& file_systems,
                                    const Runtime& runtime);
std::vector<FileChange> Move(const FilesSpec& spec, FileSystems& file_systems,
                             const Runtime& runtime);
std::vector<FileChange> Remove(const FilesSpec& spec, FileSystems& file_systems,
                               const Runtime& runtime);

// Makes `count` independent changes, many at once. A failure says how many were made.
void ChangeEach(size_t count, const Runtime& runtime, const std::function<void(size_t)>& change);

// Moves `path` to where Hadoop's shell would put `original` in `trash`, and returns that place.
Path MoveToTrash(FileSystem& file_system, const Path& trash, const Path& path,
                 const Path& original);

}  // namespace beehaul::files
