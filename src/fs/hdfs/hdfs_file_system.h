#pragma once

#include <memory>

#include "fs/file_system.h"
#include "fs/hdfs/settings.h"

namespace beehaul::hdfs {

// Connects on first use. It and its streams must not be used after the context's Runtime is gone.
std::shared_ptr<FileSystem> MakeFileSystem(Context context);

}  // namespace beehaul::hdfs
