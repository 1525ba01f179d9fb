#include "auth/digest_md5.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "auth/digest_layer.h"
#include "base/base64.h"
#include "base/strings.h"

namespace beehaul {
namespace {

using Directives = std::map<std::string, std::string>;

// Takes a value off the front of `rest`, up to the next comma outside quotes.
std::string TakeDirectiveValue(std::string_view& rest) {
  std::string value;
  bool quoted = false;
  size_t at = 0;
  for (; at < rest.size() && (quoted || rest[at] != ','); ++at) {
    if (rest[at] == '"') {
      quoted = !quoted;
      continue;
    }
    if (quoted && rest[at] == '\\' && at + 1 < rest.size()) ++at;
    value += rest[at];
  }
  if (quoted) throw SaslFailure("the server's challenge has an unclosed quote");
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return value;
}

// name=value,name="value". Of a repeated name, the first counts.
Directives ParseDirectives(std::string_view challenge) {
  if (challenge.size() > 2048) throw SaslFailure("the server's challenge is over 2,048 bytes");
  Directives directives;
  for (size_t equals = 0; (equals = challenge.find('=')) != challenge.npos;) {
    std::string name = Lowercase(Trim(challenge.substr(0, equals)));
    challenge.remove_prefix(equals + 1);
    directives.emplace(std::move(name), TakeDirectiveValue(challenge));
  }
  return directives;
}

std::string QuoteDirective(std::string_view value) {
  std::string quoted = "\"";
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string DigestHex(std::string_view digest) {
  std::string hex;
  for (const char byte : digest) hex += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return hex;
}

Protections OfferedProtections(std::string_view qop) {
  if (qop.empty()) return {Protection::kAuthentication};
  Protections offered;
  for (const std::string_view name : SplitAt(qop, ',')) {
    if (const auto level = ParseProtection(Trim(name))) offered.push_back(*level);
  }
  return offered;
}

// The mechanism's other ciphers have keys of 56 bits or fewer.
DigestCipher ChooseDigestCipher(std::string_view offered) {
  std::vector<std::string_view> names = SplitAt(offered, ',');
  std::ranges::transform(names, names.begin(), Trim);
  if (std::ranges::count(names, "3des") != 0) return DigestCipher::kTripleDes;
  if (std::ranges::count(names, "rc4") != 0) return DigestCipher::kRc4;
  throw Error(ErrorKind::kAuthentication, "sasl.no_common_cipher",
              "the server offers neither 3DES nor RC4")
      .With("offered", Excerpt(offered))
      .Hint("set dfs.encrypt.data.transfer.algorithm on the servers to 3des or rc4");
}

size_t DigestWrapLimit(std::string_view maxbuf) {
  size_t limit = 65536;
  std::from_chars(maxbuf.data(), maxbuf.data() + maxbuf.size(), limit);
  if (limit <= DigestLayer::kOverhead) {
    throw SaslFailure("the server's buffer is too small for any message");
  }
  return std::min<size_t>(limit, 65536) - DigestLayer::kOverhead;
}

class DigestClient final : public SaslClient {
 public:
  explicit DigestClient(DigestLogin login) : login_(std::move(login)) {}

  std::string Step(std::string_view challenge) override {
    if (complete_) throw SaslFailure("the server went on after the login was complete");
    Directives directives = ParseDirectives(challenge);
    if (session_key_.empty()) return Respond(directives);
    if (directives["rspauth"] != Proof("")) {
      throw SaslFailure("the server could not prove that it knows the token");
    }
    if (protection_ != Protection::kAuthentication) {
      sending_ = std::make_unique<DigestLayer>(session_key_, "client-to-server", cipher_,
                                               Cipher::Direction::kEncrypt);
      receiving_ = std::make_unique<DigestLayer>(session_key_, "server-to-client", cipher_,
                                                 Cipher::Direction::kDecrypt);
    }
    complete_ = true;
    return "";
  }

  bool IsComplete() const override { return complete_; }
  Protection protection() const override { return protection_; }
  size_t wrap_limit() const override { return wrap_limit_; }
  void Wrap(std::string_view message, Bytes& out) override { sending_->Seal(message, out); }
  void Unwrap(std::string_view token, Bytes& out) override { receiving_->Open(token, out); }

 private:
  std::string Respond(Directives& challenge) {
    server_nonce_ = challenge["nonce"];
    if (server_nonce_.empty()) throw SaslFailure("the server's challenge has no nonce");
    protection_ = ChooseProtection(login_.accepted, OfferedProtections(challenge["qop"]));
    wrap_limit_ = DigestWrapLimit(challenge["maxbuf"]);
    const std::string& realm = challenge["realm"];
    const std::string secret =
        Md5(fmt::format("{}:{}:{}", login_.user, realm, login_.password.Reveal()));
    session_key_ = Md5(fmt::format("{}:{}:{}", secret, server_nonce_, login_.client_nonce));

    std::string response = fmt::format(
        "charset=utf-8,username={},realm={},nonce={},nc=00000001,cnonce={},digest-uri={},"
        "response={},qop={}",
        QuoteDirective(login_.user), QuoteDirective(realm), QuoteDirective(server_nonce_),
        QuoteDirective(login_.client_nonce), QuoteDirective(login_.uri), Proof("AUTHENTICATE"),
        SaslName(protection_));
    if (protection_ == Protection::kPrivacy) {
      cipher_ = ChooseDigestCipher(challenge["cipher"]);
      response += cipher_ == DigestCipher::kRc4 ? ",cipher=rc4" : ",cipher=3des";
    }
    return response;
  }

  // The client's proof and the server's differ only in `method`.
  std::string Proof(std::string_view method) const {
    std::string request = fmt::format("{}:{}", method, login_.uri);
    if (protection_ != Protection::kAuthentication) request += ":" + std::string(32, '0');
    return DigestHex(
        Md5(fmt::format("{}:{}:00000001:{}:{}:{}", DigestHex(session_key_), server_nonce_,
                        login_.client_nonce, SaslName(protection_), DigestHex(Md5(request)))));
  }

  const DigestLogin login_;
  std::string server_nonce_;
  std::string session_key_;
  Protection protection_ = Protection::kAuthentication;
  DigestCipher cipher_ = DigestCipher::kNone;
  size_t wrap_limit_ = 0;
  std::unique_ptr<DigestLayer> sending_;
  std::unique_ptr<DigestLayer> receiving_;
  bool complete_ = false;
};

}  // namespace

std::unique_ptr<SaslClient> MakeDigestClient(DigestLogin login) {
  return std::make_unique<DigestClient>(std::move(login));
}

DigestLogin TokenLogin(const Token& token, std::string uri, Protections accepted) {
  return {EncodeBase64(token.identifier), Secret(EncodeBase64(token.password.Reveal())),
          std::move(uri), std::move(accepted)};
}

}  // namespace beehaul
