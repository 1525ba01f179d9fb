#pragma once

#include <memory>
#include <string>

#include "auth/sasl.h"

namespace beehaul {

class KerberosLogin;

// SASL's GSSAPI mechanism (RFC 4752), with mutual authentication.
std::unique_ptr<SaslClient> MakeGssapiClient(std::shared_ptr<KerberosLogin> login,
                                             std::string service, Protections accepted);

// The opening token of a SPNEGO exchange (RFC 4559).
std::string SpnegoToken(std::shared_ptr<KerberosLogin> login, std::string service);

}  // namespace beehaul
