#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>

#include "fs/hdfs/settings.h"

namespace beehaul::hdfs {

// Knows which NameNode of a service to try, for all of a client's calls. Safe from any thread.
class Failover {
 public:
  explicit Failover(const Context& context) : context_(context) {}

  // Calls `attempt` with a node's index until it returns, or until RetryPolicy gives up.
  void Run(const std::function<void(size_t node)>& attempt);

 private:
  void NoteOutage(const Error& error);
  std::optional<Error> RecentOutage();

  const Context& context_;
  std::atomic<size_t> node_ = 0;
  std::atomic<bool> ever_reached_ = false;
  std::mutex mutex_;
  std::optional<Error> outage_;
  std::chrono::steady_clock::time_point outage_time_;
};

}  // namespace beehaul::hdfs
