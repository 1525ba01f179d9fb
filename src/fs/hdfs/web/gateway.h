#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "fs/hdfs/rpc/failover.h"
#include "fs/hdfs/settings.h"
#include "fs/hdfs/web/request.h"
#include "net/tls.h"

namespace beehaul::hdfs {

// The web servers of one namespace: NameNodes, or HttpFS. Safe from any thread.
class Gateway {
 public:
  // The second step of an operation on a file's bytes.
  struct Redirected {
    std::unique_ptr<net::HttpConnection> connection;
    net::HttpRequest request;
  };

  Gateway(Context context, net::TlsOptions tls);

  const Context& context() const { return context_; }

  // For an operation on metadata.
  JsonReply Call(const WebRequest& request);
  // The first step of an operation on a file's bytes.
  WebResponse Begin(WebRequest request);
  Redirected Follow(const WebResponse& redirect, const std::string& method);

 private:
  using Clock = std::chrono::steady_clock;
  struct Kept {
    std::unique_ptr<net::HttpConnection> connection;
    Clock::time_point since;
  };

  bool uses_tls() const { return context_.service.scheme == "swebhdfs"; }
  WebResponse Ask(const WebRequest& request, bool by_token);
  WebResponse AskNode(const net::Endpoint& node, WebRequest request, bool by_token);
  net::HttpHeaders Identify(const net::Endpoint& node, WebRequest& request);
  void RememberCookie(const net::Endpoint& node, const net::HttpResponse& head);
  std::string DelegationToken();
  std::unique_ptr<net::HttpConnection> Connect(const net::Endpoint& server);
  JsonReply Finish(WebResponse response);

  const Context context_;
  const net::TlsOptions tls_;
  Failover failover_{context_};

  std::mutex mutex_;
  std::vector<Kept> kept_;
  net::Endpoint cookie_issuer_;
  std::string cookie_;
  Clock::time_point cookie_time_;

  std::mutex token_mutex_;
  std::string token_;
  Clock::time_point token_time_;
};

}  // namespace beehaul::hdfs
