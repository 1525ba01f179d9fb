#include "fs/hdfs/rpc/rpc_client.h"

#include <fmt/core.h>

#include <utility>

#include "base/strings.h"
#include "fs/hdfs/rpc/channel.h"
#include "fs/hdfs/rpc/login.h"
#include "fs/hdfs/rpc/retry_policy.h"

namespace beehaul::hdfs {
namespace {

std::string RandomClientId() {
  const std::string digits = RandomHex(32);
  std::string id;
  for (size_t at = 0; at < digits.size(); at += 2) {
    id += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  }
  return id;
}

}  // namespace

// One attempt to use one node. The first caller logs in; the others share the outcome.
class RpcClient::Link {
 public:
  explicit Link(size_t node) : node_(node) {}

  size_t node() const { return node_; }
  const Identity& identity() const { return identity_; }
  bool IsDead() const { return tried_ && (!channel_ || channel_->IsBroken()); }

  Channel& Open(const Context& context, std::string_view client_id) {
    const std::lock_guard lock(mutex_);
    if (!tried_) {
      try {
        Login login = LogIn(context, context.service.nodes[node_], client_id);
        identity_ = {std::move(login.user), login.is_secure};
        channel_ = std::make_unique<Channel>(std::move(login.connection),
                                             context.settings.call_timeout, context.runtime);
      } catch (Error& error) {
        failure_ = error.With("namenode", context.service.nodes[node_].ToString());
      }
      tried_ = true;
    }
    if (failure_) throw Error(*failure_);
    return *channel_;
  }

 private:
  const size_t node_;
  std::mutex mutex_;
  std::atomic<bool> tried_ = false;
  std::unique_ptr<Channel> channel_;
  Identity identity_;
  std::optional<Error> failure_;
};

RpcClient::RpcClient(const Context& context) : context_(context), client_id_(RandomClientId()) {}

RpcClient::~RpcClient() = default;

std::string RpcClient::Call(std::string_view method, const Message& request) {
  const std::string body =  // RequestHeaderProto
      Message().Text(1, method).Text(2, kClientProtocol).Number(3, 1).Delimited() +
      request.Delimited();
  CallId id{client_id_, static_cast<int32_t>(calls_++ & INT32_MAX), 0};

  // After one call has waited out an outage, those that clean up need not wait as well.
  const std::optional<Error> outage = RecentOutage();
  if (outage && outage->code() == kNameNodeUnreachable) throw Error(*outage);
  const auto window = outage ? std::chrono::milliseconds(0) : context_.settings.retry_window;
  RetryPolicy policy(context_.service, window, ever_reached_);

  for (bool told = false;; ++id.retries) {
    const std::shared_ptr<Link> link = CurrentLink();
    try {
      std::string result = link->Open(context_, client_id_).Call(id, body);
      Succeeded(*link);
      return result;
    } catch (const Error& error) {
      const auto next = policy.After(error, link->node(), RetryPolicy::Clock::now());
      if (next.try_next_node) Abandon(link);
      if (next.give_up) {
        GaveUp(*next.give_up);
        throw Error(*next.give_up);
      }
      if (next.pause > std::chrono::seconds(1) && !std::exchange(told, true)) {
        context_.runtime.Tell(
            NoticeLevel::kInfo,
            fmt::format("waiting for hdfs://{}: {}", context_.service.authority, error.what()));
      }
      if (next.pause.count() > 0) context_.runtime.Sleep(next.pause);
    }
  }
}

RpcClient::Identity RpcClient::identity() {
  const std::lock_guard lock(mutex_);
  return identity_;
}

std::shared_ptr<RpcClient::Link> RpcClient::CurrentLink() {
  const std::lock_guard lock(mutex_);
  // Servers close connections that idle, which says nothing against the node.
  if (!link_ || link_->IsDead()) link_ = std::make_shared<Link>(node_);
  return link_;
}

void RpcClient::Abandon(const std::shared_ptr<Link>& link) {
  const std::lock_guard lock(mutex_);
  if (link->node() != node_) return;  // Another caller has moved on already.
  node_ = (node_ + 1) % context_.service.nodes.size();
  link_.reset();
}

void RpcClient::Succeeded(const Link& link) {
  const std::lock_guard lock(mutex_);
  ever_reached_ = true;
  identity_ = link.identity();
}

void RpcClient::GaveUp(const Error& error) {
  if (error.kind() != ErrorKind::kUnreachable) return;
  const std::lock_guard lock(mutex_);
  outage_ = error;
  outage_time_ = std::chrono::steady_clock::now();
}

std::optional<Error> RpcClient::RecentOutage() {
  const std::lock_guard lock(mutex_);
  if (std::chrono::steady_clock::now() - outage_time_ > std::chrono::seconds(5)) outage_.reset();
  return outage_;
}

}  // namespace beehaul::hdfs
