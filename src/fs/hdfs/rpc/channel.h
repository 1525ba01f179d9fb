#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/runtime.h"
#include "fs/hdfs/rpc/frames.h"

namespace beehaul::hdfs {

// One logged-in connection to a NameNode, with any number of calls in flight on it. Replies come in
// any order; a thread of its own hands each to its caller.
class Channel {
 public:
  Channel(std::unique_ptr<net::Connection> connection, std::chrono::milliseconds timeout,
          const Runtime& runtime);
  ~Channel();

  // Returns the result, or throws the server's Error or the connection's.
  std::string Call(const CallId& id, std::string_view body);
  // Once broken, it fails every call.
  bool IsBroken();

 private:
  struct Waiter {
    std::condition_variable answered;
    std::optional<Reply> reply;
  };

  void Send(std::string_view frame);
  void Await(Waiter& waiter, std::unique_lock<std::mutex>& lock);
  void Listen();
  // Needs `mutex_`.
  void Break(const Error& cause);

  const std::unique_ptr<net::Connection> connection_;
  const std::chrono::milliseconds timeout_;
  const Runtime& runtime_;
  std::mutex send_mutex_;
  std::mutex mutex_;
  std::map<int32_t, std::shared_ptr<Waiter>> waiters_;
  std::optional<Error> failure_;
  std::thread listener_;
};

}  // namespace beehaul::hdfs
