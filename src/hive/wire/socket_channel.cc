#include <fmt/core.h>

#include <cstdint>

#include "base/big_endian.h"
#include "hive/connect.h"
#include "hive/server_errors.h"
#include "hive/wire/channel.h"

namespace beehaul::hive {
namespace {

// The first byte of each message of Thrift's SASL negotiation.
enum class SaslStatus : char { kStart = 1, kOk = 2, kBad = 3, kError = 4, kComplete = 5 };

constexpr uint32_t kMaxNegotiationMessage = uint32_t{1} << 20;
constexpr uint32_t kMaxSaslFrame = uint32_t{1} << 30;

class BareChannel : public Channel {
 public:
  explicit BareChannel(std::unique_ptr<net::Connection> connection)
      : connection_(std::move(connection)) {}

  void Send(std::string_view request) override { connection_->Write(request); }
  size_t Read(std::span<char> into) override { return connection_->Read(into); }
  bool HasEnded() override { return connection_->WaitReadable({}); }
  void SetSilenceLimit(std::chrono::milliseconds limit) override {
    connection_->SetSilenceLimit(limit);
  }

 protected:
  net::Connection& connection() { return *connection_; }

 private:
  std::unique_ptr<net::Connection> connection_;
};

// After a SASL login every message travels in counted frames, wrapped if `layer` is set.
class FramedChannel final : public BareChannel {
 public:
  FramedChannel(std::unique_ptr<net::Connection> connection, std::unique_ptr<SaslClient> layer)
      : BareChannel(std::move(connection)), layer_(std::move(layer)) {}

  void Send(std::string_view request) override {
    if (!layer_) return SendFrame(request);
    for (size_t at = 0; at < request.size(); at += layer_->wrap_limit()) {
      Bytes token;
      layer_->Wrap(request.substr(at, layer_->wrap_limit()), token);
      SendFrame(View(token));
    }
  }

  size_t Read(std::span<char> into) override {
    if (unread_.empty()) ReceiveFrame();
    const size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    return count;
  }

 private:
  void SendFrame(std::string_view frame) {
    connection().Write({BigEndian(static_cast<uint32_t>(frame.size())), frame});
  }

  void ReceiveFrame() {
    const auto length = FromBigEndian<uint32_t>(connection().ReadExactly(4));
    if (length == 0 || length > kMaxSaslFrame) throw BadReply("a frame is empty or over 1 GiB");
    frame_ = connection().ReadExactly(length);
    unread_ = frame_;
    if (!layer_) return;
    unwrapped_.clear();
    layer_->Unwrap(frame_, unwrapped_);
    unread_ = View(unwrapped_);
  }

  std::unique_ptr<SaslClient> layer_;
  std::string frame_;
  Bytes unwrapped_;
  std::string_view unread_;
};

std::string NegotiationMessage(SaslStatus status, std::string_view payload) {
  return fmt::format("{}{}{}", static_cast<char>(status),
                     BigEndian(static_cast<uint32_t>(payload.size())), payload);
}

Error NegotiationFailure(std::string_view mechanism, const std::string& words) {
  const bool kerberos = mechanism == "GSSAPI";
  if (words.starts_with("Unsupported mechanism")) {
    return Error(ErrorKind::kUsage, kWrongTransport,
                 kerberos ? "this HiveServer2 does not use Kerberos"
                          : "this HiveServer2 takes only Kerberos logins")
        .Hint(kerberos ? "take principal= out of the Hive URL, and give --hive-user"
                       : "add the server's principal to the Hive URL: ;principal=hive/_HOST@REALM");
  }
  return LoginRefused(kerberos).With("server says", ServerWords(words));
}

struct Challenge {
  bool is_last = false;
  std::string payload;
};

Challenge ReceiveChallenge(net::Connection& connection, std::string_view mechanism) {
  const std::string head = connection.ReadExactly(5);
  const auto status = static_cast<SaslStatus>(head.front());
  const auto length = FromBigEndian<uint32_t>(head.substr(1));
  if (status < SaslStatus::kOk || status > SaslStatus::kComplete ||
      length > kMaxNegotiationMessage) {
    throw BadReply(head == "HTTP/" ? "it answers in HTTP" : "it does not answer in SASL");
  }
  std::string payload = connection.ReadExactly(length);
  if (status == SaslStatus::kBad || status == SaslStatus::kError) {
    throw NegotiationFailure(mechanism, payload);
  }
  return {status == SaslStatus::kComplete, std::move(payload)};
}

}  // namespace

Error BadReply(std::string_view why) {
  return Error(ErrorKind::kUnreachable, kBadReply, "cannot understand the Hive server's reply")
      .With("cause", std::string(why));
}

std::unique_ptr<Channel> OpenBareChannel(std::unique_ptr<net::Connection> connection) {
  return std::make_unique<BareChannel>(std::move(connection));
}

std::unique_ptr<Channel> OpenPasswordChannel(std::unique_ptr<net::Connection> connection,
                                             std::string_view user, std::string_view password) {
  connection->Write({NegotiationMessage(SaslStatus::kStart, "PLAIN"),
                     NegotiationMessage(SaslStatus::kComplete,
                                        fmt::format("{0}{1}{0}{2}", '\0', user, password))});
  if (!ReceiveChallenge(*connection, "PLAIN").is_last) throw BadReply("the login does not end");
  return std::make_unique<FramedChannel>(std::move(connection), nullptr);
}

std::unique_ptr<Channel> OpenKerberosChannel(std::unique_ptr<net::Connection> connection,
                                             std::unique_ptr<SaslClient> sasl) {
  connection->Write({NegotiationMessage(SaslStatus::kStart, "GSSAPI"),
                     NegotiationMessage(SaslStatus::kOk, sasl->Step({}))});
  for (Challenge challenge; !(challenge = ReceiveChallenge(*connection, "GSSAPI")).is_last;) {
    if (sasl->IsComplete()) throw BadReply("the login does not end");
    const std::string answer = sasl->Step(challenge.payload);
    connection->Write(
        NegotiationMessage(sasl->IsComplete() ? SaslStatus::kComplete : SaslStatus::kOk, answer));
  }
  if (!sasl->IsComplete()) {
    throw Error(ErrorKind::kAuthentication, "hive.server_unproven",
                "the Hive server ended the Kerberos login without proving who it is");
  }
  if (sasl->protection() == Protection::kAuthentication) sasl.reset();
  return std::make_unique<FramedChannel>(std::move(connection), std::move(sasl));
}

}  // namespace beehaul::hive
