#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "fs/file_system.h"
#include "fs/hdfs/settings.h"

namespace beehaul::hdfs {

// One job's file systems, one for each namespace and protocol. Safe from any thread.
class Namespaces {
 public:
  Namespaces(const HadoopConfig& config, std::shared_ptr<Credentials> credentials,
             const Runtime& runtime);

  // Whether Locate() takes a resolved place with this scheme.
  static bool Serves(const std::string& scheme);
  Location Locate(const Place& place);

 private:
  std::shared_ptr<FileSystem> Open(const NameService& service) const;

  const HadoopConfig& config_;
  const std::shared_ptr<Credentials> credentials_;
  const Runtime& runtime_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<FileSystem>> opened_;
};

}  // namespace beehaul::hdfs
