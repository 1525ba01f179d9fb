#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "fs/hdfs/namenode.h"

namespace beehaul::hdfs {

// Renews a client's one lease, which covers all its open files, while any is open.
class Lease {
 public:
  explicit Lease(NameNode& namenode) : namenode_(namenode) {}

  // The lease is renewed for as long as a result of this call lives.
  std::shared_ptr<void> Hold();

 private:
  void KeepRenewing(const std::stop_token& stop);

  NameNode& namenode_;
  const std::shared_ptr<void> holders_ = std::make_shared<char>();
  std::once_flag started_;
  std::jthread renewer_;
};

}  // namespace beehaul::hdfs
