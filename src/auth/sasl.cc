#include "auth/sasl.h"

#include <algorithm>

#include "base/strings.h"

namespace beehaul {
namespace {

std::string ProtectionList(const Protections& levels) {
  std::vector<std::string> names;
  for (const Protection level : levels) names.emplace_back(HadoopName(level));
  return Join(names, ",");
}

}  // namespace

std::string_view HadoopName(Protection protection) {
  if (protection == Protection::kAuthentication) return "authentication";
  return protection == Protection::kIntegrity ? "integrity" : "privacy";
}

std::string_view SaslName(Protection protection) {
  if (protection == Protection::kAuthentication) return "auth";
  return protection == Protection::kIntegrity ? "auth-int" : "auth-conf";
}

Protections AnyProtection() {
  return {Protection::kPrivacy, Protection::kIntegrity, Protection::kAuthentication};
}

std::optional<Protection> ParseProtection(std::string_view name) {
  for (const Protection level : AnyProtection()) {
    if (EqualIgnoringCase(name, HadoopName(level)) || EqualIgnoringCase(name, SaslName(level))) {
      return level;
    }
  }
  return std::nullopt;
}

Protection ChooseProtection(const Protections& accepted, const Protections& offered) {
  const auto chosen = std::ranges::find_first_of(accepted, offered);
  if (chosen != accepted.end()) return *chosen;
  throw Error(ErrorKind::kAuthentication, kProtectionMismatch,
              "the server offers no level of protection that the settings accept")
      .With("offered", ProtectionList(offered))
      .With("accepted", ProtectionList(accepted))
      .Hint("use the same level as the server");
}

Error SaslFailure(std::string message) {
  return Error(ErrorKind::kAuthentication, "sasl.failed", std::move(message))
      .Hint("check that the address is the server's own, with nothing altering the traffic");
}

}  // namespace beehaul
