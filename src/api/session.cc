#include "api/session.h"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "auth/credentials.h"
#include "config/hadoop_config.h"
#include "fs/hdfs/hdfs_file_system.h"
#include "fs/local/local_file_system.h"
#include "fs/place.h"

namespace beehaul {

struct Session::Connections final : FileSystems {
  explicit Connections(Session& owner) : session(owner) {}

  Location Locate(const std::string& text) override {
    Place place = Place::Parse(text);
    if (place.scheme == "hdfs" || place.scheme == "viewfs") {
      place = hdfs::ResolvePlace(session.config(), std::move(place));
    }
    if (place.scheme.empty()) return local::Locate(place.path);
    if (place.scheme == "hdfs") return {Hdfs(place.authority), Path::Parse(place.path)};
    throw Error(ErrorKind::kUsage, "fs.unknown_scheme", "this kind of file system is not supported")
        .With("place", text)
        .Hint("use a local path, hdfs://NAMESERVICE/PATH or hdfs:/PATH");
  }

  std::shared_ptr<FileSystem> Hdfs(const std::string& authority) {
    const std::lock_guard lock(mutex);
    hdfs::NameService service = hdfs::NameService::Find(session.config(), authority);
    std::shared_ptr<FileSystem>& file_system = namespaces[service.authority];
    if (!file_system) {
      file_system = hdfs::MakeFileSystem(
          {std::move(service),
           hdfs::Settings::From(session.config(), session.credentials()->options()),
           session.credentials(), session.runtime()});
    }
    return file_system;
  }

  Session& session;
  std::recursive_mutex mutex;
  std::optional<HadoopConfig> config;
  std::shared_ptr<Credentials> credentials;
  std::map<std::string, std::shared_ptr<FileSystem>> namespaces;
};

Session::Session(ClusterOptions cluster, const Resources& resources, Control control)
    : cluster_(std::move(cluster)),
      runtime_(resources, std::move(control)),
      connections_(std::make_unique<Connections>(*this)) {}

Session::~Session() = default;

const HadoopConfig& Session::config() {
  const std::lock_guard lock(connections_->mutex);
  auto& config = connections_->config;
  return config ? *config : config.emplace(HadoopConfig::Load(cluster_.conf));
}

std::shared_ptr<Credentials> Session::credentials() {
  const std::lock_guard lock(connections_->mutex);
  if (!connections_->credentials) {
    connections_->credentials = std::make_shared<Credentials>(
        LoginOptions{cluster_.keytab, cluster_.principal, config().krb5_conf()});
  }
  return connections_->credentials;
}

FileSystems& Session::file_systems() { return *connections_; }

}  // namespace beehaul
