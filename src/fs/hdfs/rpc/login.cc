#include "fs/hdfs/rpc/login.h"

#include <algorithm>
#include <utility>

#include "auth/digest_md5.h"
#include "fs/hdfs/protected_connection.h"
#include "fs/hdfs/rpc/frames.h"
#include "fs/hdfs/rpc/remote_error.h"
#include "fs/hdfs/rpc/server_principal.h"

namespace beehaul::hdfs {
namespace {

constexpr int32_t kSaslCallNumber = -33;
constexpr int32_t kContextCallNumber = -3;
// "hrpc", the version, a service class, and whether SASL follows.
constexpr std::string_view kSimpleGreeting("hrpc\x09\x00\x00", 7);
constexpr std::string_view kSaslGreeting("hrpc\x09\x00\xDF", 7);

// RpcSaslProto
enum SaslState : uint8_t { kSaslSuccess, kNegotiate, kInitiate, kChallenge, kResponse, kWrap };
enum SaslField : uint8_t { kSaslState = 2, kSaslToken = 3, kSaslOffer = 4 };
enum OfferField : uint8_t { kMethod = 1, kMechanism, kProtocol, kServerId, kFirstChallenge };

Message SaslMessage(SaslState state, std::string_view token) {
  return Message().Number(kSaslState, state).Text(kSaslToken, token);
}

std::string SaslFrame(const Message& message) {
  return RequestFrame({.number = kSaslCallNumber}, message.Delimited());
}

std::string ReadSaslMessage(net::Connection& connection) {
  Reply reply = ReadReply(connection);
  if (reply.failure) throw Error(*std::move(reply.failure));
  if (reply.call_number != kSaslCallNumber) throw SaslFailure("a reply came without protection");
  return std::move(reply.result);
}

constexpr TokenFraming kRpcFraming = {
    .write = [](net::Connection& raw,
                std::string_view token) { raw.Write(SaslFrame(SaslMessage(kWrap, token))); },
    .read =
        [](net::Connection& raw) {
          const std::string message = ReadSaslMessage(raw);
          return Fields(message).Text(kSaslToken);
        }};

class Negotiation {
 public:
  Negotiation(const Context& context, const net::Endpoint& node)
      : context_(context), settings_(context.settings), node_(node) {
    connection_ = net::Connect(
        node, {settings_.connect_timeout, settings_.connect_timeout, context.runtime.stop()});
  }

  Login Run(std::string_view client_id) && {
    if (settings_.secure) {
      Negotiate();
    } else {
      connection_->Write(kSimpleGreeting);
    }
    const bool is_secure = sasl_ != nullptr;
    if (is_secure) {
      connection_ = WrapConnection(std::move(connection_), std::move(sasl_), kRpcFraming);
    } else if (user_.empty()) {
      user_ = Credentials::SimpleUser();
    }

    Message introduction;  // IpcConnectionContextProto
    if (!by_token_) introduction.Nested(2, Introduce(is_secure));
    introduction.Text(3, kClientProtocol);
    connection_->Write(RequestFrame({client_id, kContextCallNumber}, introduction.Delimited()));
    connection_->SetSilenceLimit(settings_.call_timeout);
    return {std::move(connection_), std::move(user_), is_secure};
  }

 private:
  // UserInformationProto. After Kerberos the server knows the real user already.
  Message Introduce(bool is_secure) {
    const std::string real_user = std::exchange(user_, Credentials::ProxyUser().value_or(user_));
    Message information = Message().Text(1, user_);
    if (!is_secure && user_ != real_user) information.Text(2, real_user);
    return information;
  }

  void Negotiate() {
    connection_->Write({kSaslGreeting, SaslFrame(Message().Number(kSaslState, kNegotiate))});
    const std::string bytes = ReadSaslMessage(*connection_);
    const Fields answer(bytes);
    if (answer.Number(kSaslState) == kSaslSuccess) return AcceptDowngrade();

    for (const std::string_view offered : answer.Views(kSaslOffer)) {
      const Fields offer(offered);
      if (offer.View(kMethod) == "SIMPLE") {
        AcceptDowngrade();
        connection_->Write(SaslFrame(Initiation(offer, "")));  // The server does not answer this.
        return;
      }
      if (offer.View(kMechanism) == "DIGEST-MD5") BeginWithToken(offer);
      if (offer.View(kMechanism) == "GSSAPI") BeginWithKerberos(offer);
      if (sasl_) return Exchange(offer);
    }
    throw SaslFailure("the NameNode offers no way of logging in that this user has");
  }

  void AcceptDowngrade() {
    if (!settings_.may_fall_back_to_simple) {
      throw Error(ErrorKind::kAuthentication, "hdfs.downgrade",
                  "the settings demand Kerberos, but the NameNode does not use it")
          .Hint("if it is meant to be so, set ipc.client.fallback-to-simple-auth-allowed to true");
    }
    user_ = context_.credentials->Principal();
  }

  bool IsForThisService(const Token& token) const {
    if (token.kind != "HDFS_DELEGATION_TOKEN") return false;
    if (token.service == "ha-hdfs:" + context_.service.authority) return true;
    if (token.service == node_.ToString()) return true;
    return std::ranges::any_of(net::Resolve(node_.host), [&](const std::string& address) {
      return token.service == net::Endpoint{address, node_.port}.ToString();
    });
  }

  void BeginWithToken(const Fields& offer) {
    // A login that the user named beats a token that the environment happens to hold.
    const LoginOptions& named = context_.credentials->options();
    if (!named.keytab.empty() || !named.principal.empty()) return;
    for (const Token& token : context_.credentials->tokens()) {
      if (!IsForThisService(token)) continue;
      sasl_ = MakeDigestClient(TokenLogin(
          token, offer.Text(kProtocol) + "/" + offer.Text(kServerId), settings_.rpc_protections));
      user_ = DelegationTokenOwner(token);
      by_token_ = true;
      return;
    }
  }

  void BeginWithKerberos(const Fields& offer) {
    user_ = context_.credentials->Principal();
    const std::string server = CheckServerPrincipal(
        settings_, offer.Text(kProtocol) + "/" + offer.Text(kServerId), node_.host, user_);
    sasl_ = context_.credentials->StartGssapi(server, settings_.rpc_protections);
  }

  static Message Initiation(const Fields& offer, std::string_view token) {
    Message chosen;
    for (const OfferField field : {kMethod, kMechanism, kProtocol, kServerId}) {
      if (offer.Has(field)) chosen.Text(field, offer.View(field));
    }
    return SaslMessage(kInitiate, token).Nested(kSaslOffer, chosen);
  }

  std::string Step(std::string_view challenge) {
    try {
      return sasl_->Step(challenge);
    } catch (Error& error) {
      if (error.code() == kProtectionMismatch) {
        error.Hint("set hadoop.rpc.protection in core-site.xml to the level offered");
      }
      throw;
    }
  }

  void Exchange(const Fields& offer) {
    connection_->Write(SaslFrame(Initiation(offer, Step(offer.View(kFirstChallenge)))));
    for (;;) {
      const std::string bytes = ReadSaslMessage(*connection_);
      const Fields answer(bytes);
      if (answer.Number(kSaslState) == kSaslSuccess) {
        if (!answer.View(kSaslToken).empty()) Step(answer.View(kSaslToken));
        break;
      }
      connection_->Write(SaslFrame(SaslMessage(kResponse, Step(answer.View(kSaslToken)))));
    }
    if (!sasl_->IsComplete()) throw SaslFailure("the NameNode did not prove who it is");
  }

  const Context& context_;
  const Settings& settings_;
  const net::Endpoint& node_;
  std::unique_ptr<net::Connection> connection_;
  std::unique_ptr<SaslClient> sasl_;
  std::string user_;
  bool by_token_ = false;
};

}  // namespace

Login LogIn(const Context& context, const net::Endpoint& node, std::string_view client_id) {
  return Negotiation(context, node).Run(client_id);
}

}  // namespace beehaul::hdfs
