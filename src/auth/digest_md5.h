#pragma once

#include <memory>
#include <string>

#include "auth/sasl.h"
#include "auth/tokens.h"
#include "base/strings.h"
#include "beehaul/secret.h"

namespace beehaul {

struct DigestLogin {
  std::string user;
  Secret password;
  std::string uri;  // "service/server"
  Protections accepted;
  std::string client_nonce = RandomHex(32);
};

DigestLogin TokenLogin(const Token& token, std::string uri, Protections accepted);

// SASL's DIGEST-MD5 mechanism (RFC 2831), with which Hadoop proves that both sides know a token.
// The server speaks first.
std::unique_ptr<SaslClient> MakeDigestClient(DigestLogin login);

}  // namespace beehaul
