#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "auth/crypto.h"
#include "auth/sasl.h"
#include "net/connection.h"

namespace beehaul::hdfs {

// How SASL tokens travel: NameNodes and DataNodes each have their own way.
struct TokenFraming {
  void (*write)(net::Connection& raw, std::string_view token);
  std::string (*read)(net::Connection& raw);
};

// `raw` under the security layer of a complete login; just `raw` if the login agreed on none.
std::unique_ptr<net::Connection> WrapConnection(std::unique_ptr<net::Connection> raw,
                                                std::unique_ptr<SaslClient> sasl,
                                                TokenFraming framing);

// `raw` under stream ciphers, with no frames.
std::unique_ptr<net::Connection> EncryptConnection(std::unique_ptr<net::Connection> raw,
                                                   std::unique_ptr<Cipher> sending,
                                                   std::unique_ptr<Cipher> receiving);

}  // namespace beehaul::hdfs
