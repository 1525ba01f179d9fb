#pragma once

#include <memory>

#include "fs/file_system.h"
#include "fs/hdfs/web/gateway.h"

namespace beehaul::hdfs {

std::unique_ptr<InputStream> WebDownload(Gateway& gateway, const FileStatus& file);
std::unique_ptr<RandomInput> WebDownloadRanges(std::shared_ptr<Gateway> gateway, FileStatus file);

// `create` is the CREATE request. The file comes to exist with the first bytes sent.
std::unique_ptr<OutputStream> WebUpload(std::shared_ptr<Gateway> gateway, WebRequest create);

}  // namespace beehaul::hdfs
