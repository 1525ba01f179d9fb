#pragma once

#include <memory>
#include <string>

#include "auth/credentials.h"
#include "base/runtime.h"
#include "beehaul/secret.h"
#include "config/hive_url.h"
#include "hive/client.h"

namespace beehaul::hive {

// The client and the server disagree on SASL, HTTP or TLS. ErrorKind::kUsage.
inline constexpr const char* kWrongTransport = "hive.wrong_transport";
// The server turned down the password or the ticket. ErrorKind::kAuthentication.
inline constexpr const char* kLoginRefused = "hive.login_refused";

struct ConnectOptions {
  HiveUrl url;
  // For a server that does not use Kerberos; they beat the URL's own.
  std::string user;
  Secret password;
  std::shared_ptr<Credentials> credentials;
  Reconnect reconnect = Reconnect::kWhenNeeded;
};

// Opens a session on the first of the URL's servers that answers. `runtime` must outlive it.
std::unique_ptr<Client> Connect(ConnectOptions options, const Runtime& runtime);

}  // namespace beehaul::hive
