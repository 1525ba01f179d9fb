#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/streams.h"
#include "beehaul/error.h"

namespace beehaul {

// What SASL does for the bytes that follow the login. The values are GSSAPI's layer bits.
enum class Protection : uint8_t { kAuthentication = 1, kIntegrity = 2, kPrivacy = 4 };

// The levels that a client accepts, the most wanted first.
using Protections = std::vector<Protection>;

// All three, the strongest first.
Protections AnyProtection();

// Takes Hadoop's names (authentication, integrity, privacy) and SASL's (auth, auth-int, auth-conf).
std::optional<Protection> ParseProtection(std::string_view name);
std::string_view HadoopName(Protection protection);
std::string_view SaslName(Protection protection);

// Its hint is general: a caller that knows which setting to change should replace it.
inline constexpr const char* kProtectionMismatch = "sasl.protection_mismatch";

// The first of `accepted` that is `offered`. Throws kProtectionMismatch if there is none.
Protection ChooseProtection(const Protections& accepted, const Protections& offered);

// The Error for a server that breaks a mechanism's rules or fails its checks.
Error SaslFailure(std::string message);

// The client's side of one SASL login, and then of its security layer. It does no I/O.
class SaslClient {
 public:
  virtual ~SaslClient() = default;

  // The answer to the server's `challenge`, which may be empty and must still be sent. GSSAPI
  // speaks first: begin it with an empty challenge. Throws an authentication Error.
  virtual std::string Step(std::string_view challenge) = 0;
  // Whether the server has proved itself. A server that reports success earlier is an impostor.
  virtual bool IsComplete() const = 0;

  // The rest is for a complete login; under kAuthentication, bytes travel unwrapped.
  virtual Protection protection() const = 0;
  // The most that one Wrap() may be given.
  virtual size_t wrap_limit() const = 0;
  // These append to `out`. Tokens are numbered, so they must travel in the order made. One thread
  // may wrap while another unwraps.
  virtual void Wrap(std::string_view message, Bytes& out) = 0;
  virtual void Unwrap(std::string_view token, Bytes& out) = 0;
};

}  // namespace beehaul
