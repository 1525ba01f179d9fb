#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "auth/sasl.h"
#include "base/streams.h"
#include "net/connection.h"
#include "net/http.h"

namespace beehaul::hive {

// The bytes from the server are not what the protocol allows. ErrorKind::kUnreachable.
inline constexpr const char* kBadReply = "hive.bad_reply";
Error BadReply(std::string_view why);

// Carries one Thrift call at a time: Send() the request, then Read() the reply.
class Channel : public InputStream {
 public:
  virtual void Send(std::string_view request) = 0;
  // Whether the server is known to have hung up. Asked between calls.
  virtual bool HasEnded() = 0;
  virtual void SetSilenceLimit(std::chrono::milliseconds limit) = 0;
};

// Thrift on the bare connection, for NOSASL.
std::unique_ptr<Channel> OpenBareChannel(std::unique_ptr<net::Connection> connection);

// These log in before they return.
std::unique_ptr<Channel> OpenPasswordChannel(std::unique_ptr<net::Connection> connection,
                                             std::string_view user, std::string_view password);
std::unique_ptr<Channel> OpenKerberosChannel(std::unique_ptr<net::Connection> connection,
                                             std::unique_ptr<SaslClient> sasl);

struct HttpChannelOptions {
  std::function<std::unique_ptr<net::Connection>()> connect;
  // Makes the Authorization header afresh, whenever no cookie stands in for it.
  std::function<std::string()> authorize;
  std::string path;
  net::HttpHeaders headers;
  std::string login_cookie;  // its name; empty to log in with every request
};

// One POST for each call, on a connection that is opened again whenever the server has closed it.
std::unique_ptr<Channel> OpenHttpChannel(HttpChannelOptions options);

}  // namespace beehaul::hive
