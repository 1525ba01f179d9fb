#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "beehaul/error.h"
#include "fs/hdfs/name_service.h"

namespace beehaul::hdfs {

inline constexpr const char* kNameNodeUnreachable = "hdfs.namenode_unreachable";

// Decides what follows each failure of one call.
class RetryPolicy {
 public:
  using Clock = std::chrono::steady_clock;

  struct Decision {
    bool try_next_node = false;
    std::chrono::milliseconds pause{0};
    std::optional<Error> give_up;
  };

  // Until some call has got through, nodes that are all absent suggest a wrong address more than a
  // restart, so `ever_reached` false gives up on them at once.
  RetryPolicy(const NameService& service, std::chrono::milliseconds window, bool ever_reached);

  Decision After(const Error& failure, size_t node, Clock::time_point now);

 private:
  std::chrono::milliseconds NextPause();
  bool IsHopeless() const;
  Error Unreachable() const;

  const NameService& service_;
  const std::chrono::milliseconds window_;
  const bool ever_reached_;
  std::optional<Clock::time_point> first_failure_;
  std::vector<std::optional<Error>> last_failures_;  // of each node
  size_t failovers_ = 0;
  int refused_logins_ = 0;
  std::chrono::milliseconds pause_{2};
};

}  // namespace beehaul::hdfs
