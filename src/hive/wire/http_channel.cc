#include <fmt/core.h>

#include <array>
#include <map>
#include <optional>

#include "base/strings.h"
#include "hive/connect.h"
#include "hive/server_errors.h"
#include "hive/wire/channel.h"

namespace beehaul::hive {
namespace {

constexpr size_t kMaxCookies = 50;

class HttpChannel final : public Channel {
 public:
  explicit HttpChannel(HttpChannelOptions options) : options_(std::move(options)) {}

  void Send(std::string_view request) override {
    const bool had_cookie = cookies_.contains(options_.login_cookie);
    int status = Post(request);
    // A request that is turned away at the door has not run, so it is safe to send again.
    if (status == 401 && had_cookie) {
      cookies_.erase(options_.login_cookie);
      status = Post(request);
    }
    if (status != 200) throw Refusal(status);
  }

  size_t Read(std::span<char> into) override { return http_->Read(into); }
  bool HasEnded() override { return false; }
  void SetSilenceLimit(std::chrono::milliseconds limit) override { silence_ = limit; }

 private:
  int Post(std::string_view body) {
    // Thrift stops at the end of its message, which may be short of the last chunk's marker.
    std::array<char, 1> beyond{};
    if (!http_ || !answered_ || http_->Read(beyond) > 0 || !http_->IsReusable()) {
      answered_ = false;
      http_.emplace(options_.connect());
    }
    if (silence_) http_->connection().SetSilenceLimit(*silence_);

    net::HttpRequest request{"POST", options_.path, options_.headers};
    request.headers.insert(request.headers.end(), {{"Content-Type", "application/x-thrift"},
                                                   {"Accept", "application/x-thrift"},
                                                   {"X-XSRF-HEADER", "true"},
                                                   {"X-CSRF-TOKEN", "true"}});
    if (!cookies_.contains(options_.login_cookie)) {
      const std::string authorization = options_.authorize();
      kerberos_ = authorization.starts_with("Negotiate");
      request.headers.emplace_back("Authorization", authorization);
    }
    std::vector<std::string> cookies;
    for (const auto& [name, value] : cookies_) cookies.push_back(name + "=" + value);
    if (!cookies.empty()) request.headers.emplace_back("Cookie", Join(cookies, "; "));

    http_->Send(request, body);
    const net::HttpResponse response = http_->Receive();
    answered_ = response.status == 200;
    KeepCookies(response);
    return response.status;
  }

  // Load balancers set cookies of their own, to keep a session on one server.
  void KeepCookies(const net::HttpResponse& response) {
    if (options_.login_cookie.empty()) return;
    for (const auto& [header, text] : response.headers) {
      const std::string cookie = text.substr(0, text.find(';'));
      const size_t equals = cookie.find('=');
      if (header != "set-cookie" || equals == 0 || equals == std::string::npos) continue;
      cookies_[cookie.substr(0, equals)] = cookie.substr(equals + 1);
      if (cookies_.size() > kMaxCookies) throw BadReply("it sets too many cookies");
    }
  }

  Error Refusal(int status) const {
    const std::string words = fmt::format("HTTP {} for {}", status, options_.path);
    if (status == 401 || status == 403) return LoginRefused(kerberos_).With("server says", words);
    if (status >= 500) {
      return Error(ErrorKind::kUnreachable, "hive.http_failure",
                   "the Hive server or its proxy failed")
          .With("server says", words);
    }
    return Error(ErrorKind::kUsage, kWrongTransport, "there is no HiveServer2 at this HTTP path")
        .With("server says", words)
        .Hint("set httpPath= in the Hive URL to the server's hive.server2.thrift.http.path");
  }

  HttpChannelOptions options_;
  std::optional<net::HttpConnection> http_;
  std::optional<std::chrono::milliseconds> silence_;
  std::map<std::string, std::string> cookies_;
  bool answered_ = false;
  bool kerberos_ = false;
};

}  // namespace

std::unique_ptr<Channel> OpenHttpChannel(HttpChannelOptions options) {
  return std::make_unique<HttpChannel>(std::move(options));
}

}  // namespace beehaul::hive
