#include "fs/hdfs/rpc/retry_policy.h"

#include <gtest/gtest.h>

#include "fs/file_system.h"
#include "fs/hdfs/rpc/remote_error.h"
#include "net/connection.h"

namespace beehaul::hdfs {
namespace {

using std::chrono::seconds;

struct Retries : testing::Test {
  static RetryPolicy::Decision After(RetryPolicy& policy, const char* code, size_t node,
                                     seconds time = {}) {
    return policy.After({ErrorKind::kUnreachable, code, code}, node,
                        RetryPolicy::Clock::time_point(time));
  }

  const NameService service{"ns1", {{"a", 1}, {"b", 1}}};
  RetryPolicy first_call{service, seconds(60), false};
  RetryPolicy later_call{service, seconds(60), true};
};

TEST_F(Retries, TriesEveryNodeBeforePausingAndGivesUpAfterTheWindow) {
  const auto first = After(first_call, kStandby, 0);
  EXPECT_TRUE(first.try_next_node);
  EXPECT_EQ(first.pause.count(), 0);
  EXPECT_GT(After(first_call, net::kRefused, 1).pause.count(), 0);
  EXPECT_FALSE(After(first_call, kStandby, 0, seconds(61)).give_up);
  const Error error = After(first_call, net::kRefused, 1, seconds(61)).give_up.value();
  EXPECT_EQ(error.code(), kNameNodeUnreachable);
  EXPECT_EQ(error.evidence().size(), 2U);
}

TEST_F(Retries, WaitsForARestartOnlyOfNodesThatOnceAnswered) {
  After(first_call, net::kRefused, 0);
  EXPECT_TRUE(After(first_call, net::kRefused, 1).give_up);
  After(later_call, net::kRefused, 0);
  EXPECT_FALSE(After(later_call, net::kRefused, 1).give_up);
}

TEST_F(Retries, DoesNotWaitTwiceForSilentNodes) {
  After(later_call, net::kTimeout, 0);
  EXPECT_TRUE(After(later_call, net::kTimeout, 1).give_up);
}

TEST_F(Retries, StaysWithANodeInSafeModeAndNeverRepeatsARefusal) {
  const auto decision = After(later_call, kSafeMode, 0);
  EXPECT_FALSE(decision.try_next_node || decision.give_up);
  EXPECT_EQ(After(later_call, kSafeMode, 0, seconds(60)).give_up->code(), kSafeMode);
  EXPECT_EQ(After(first_call, kFsQuota, 0).give_up->code(), kFsQuota);
}

}  // namespace
}  // namespace beehaul::hdfs
