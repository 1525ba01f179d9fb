#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "fs/hdfs/settings.h"
#include "fs/hdfs/wire.h"

namespace beehaul::hdfs {

// Calls whichever NameNode of a service is active. A call that fails on the way is repeated under
// the same id, so it takes effect once. Safe from any thread; all share one connection.
class RpcClient {
 public:
  struct Identity {
    std::string user;
    bool is_secure = false;
  };

  explicit RpcClient(const Context& context);
  ~RpcClient();

  std::string Call(std::string_view method, const Message& request);
  // As of the last call that succeeded.
  Identity identity();

 private:
  class Link;

  std::shared_ptr<Link> CurrentLink();
  void Abandon(const std::shared_ptr<Link>& link);
  void Succeeded(const Link& link);
  void GaveUp(const Error& error);
  std::optional<Error> RecentOutage();

  const Context& context_;
  const std::string client_id_;
  std::atomic<uint32_t> calls_ = 0;
  std::atomic<bool> ever_reached_ = false;

  std::mutex mutex_;
  std::shared_ptr<Link> link_;
  size_t node_ = 0;
  Identity identity_;
  std::optional<Error> outage_;
  std::chrono::steady_clock::time_point outage_time_;
};

}  // namespace beehaul::hdfs
