#include "auth/kerberos_error.h"

#include <fmt/core.h>
#include <krb5.h>

#include "base/os/process.h"

namespace beehaul {
namespace {

struct KerberosCause {
  const char* code;
  const char* words;
  const char* hint;
  ErrorKind kind = ErrorKind::kAuthentication;
  bool concerns_krb5_conf = false;
};

KerberosCause KerberosCauseOf(krb5_error_code code) {
  switch (code) {
    case KRB5_FCC_NOFILE:
    case KRB5_CC_NOTFOUND:
      return {"no_ticket", "there is no Kerberos ticket", "run kinit, or add --keytab FILE"};
    case KRB5KRB_AP_ERR_TKT_EXPIRED:
      return {"ticket_expired", "the Kerberos ticket has expired",
              "run kinit again; with --keytab FILE, tickets are renewed as the job runs"};
    case KRB5KRB_AP_ERR_SKEW:
    case KRB5KRB_AP_ERR_TKT_NYV:
    case KRB5_KDCREP_SKEW:
      return {"clock_skew", "this machine's clock is too far from the KDC's",
              "set the clock, for example with NTP; Kerberos usually allows five minutes"};
    case KRB5KDC_ERR_PREAUTH_FAILED:
    case KRB5KRB_AP_ERR_BAD_INTEGRITY:
    case KRB5KRB_AP_ERR_BADKEYVER:
    case KRB5_KT_KVNONOTFOUND:
      return {"stale_key", "the key is not the one that the KDC holds",
              "get a fresh keytab: exporting one or changing the password voids older keytabs"};
    case KRB5KDC_ERR_C_PRINCIPAL_UNKNOWN:
    case KRB5KDC_ERR_CLIENT_REVOKED:
    case KRB5KDC_ERR_NAME_EXP:
    case KRB5KDC_ERR_KEY_EXP:
      return {"unknown_user", "the KDC has no usable account of that name",
              "ask the Kerberos administrator whether it was removed, locked or has expired"};
    case KRB5KDC_ERR_S_PRINCIPAL_UNKNOWN:
      return {"unknown_service", "the KDC does not know that service",
              "compare the name with the server's own principal: host, letter case and realm"};
    case KRB5KDC_ERR_ETYPE_NOSUPP:
    case KRB5_CONFIG_ETYPE_NOSUPP:
    case KRB5_NOPERM_ETYPE:
    case KRB5_BAD_ENCTYPE:
    case KRB5_KT_NOTFOUND:  // The principal is known to be in the keytab, so its key type is not.
      return {"no_common_encryption", "the KDC, the key and krb5.conf share no encryption type",
              "compare `klist -ke KEYTAB` with the *_enctypes lines of krb5.conf",
              ErrorKind::kAuthentication, true};
    case KRB5_KDC_UNREACH:
    case KRB5_REALM_CANT_RESOLVE:
    case KRB5KDC_ERR_SVC_UNAVAILABLE:
      return {"kdc_unreachable", "no KDC answers",
              "check the realm's kdc lines in krb5.conf, and that their port is open from here",
              ErrorKind::kUnreachable, true};
    case KRB5_REALM_UNKNOWN:
    case KRB5_CONFIG_NODEFREALM:
    case KRB5_CONFIG_BADFORMAT:
    case KRB5_CONFIG_CANTOPEN:
      return {"bad_config", "krb5.conf is unreadable or does not describe the realm",
              "put the cluster's krb5.conf in the --conf folder, or name it in KRB5_CONFIG",
              ErrorKind::kUsage, true};
    default:
      return {"failed", "Kerberos refused",
              "run again with KRB5_TRACE=/dev/stderr to see each step"};
  }
}

}  // namespace

Error KerberosError(int32_t code, std::string_view action, const std::string& detail) {
  const KerberosCause cause = KerberosCauseOf(code);
  Error error(cause.kind, fmt::format("kerberos.{}", cause.code),
              fmt::format("{}: {}", action, cause.words));
  if (!detail.empty()) error.With("kerberos", detail);
  if (cause.concerns_krb5_conf) {
    error.With("krb5.conf", os::Variable("KRB5_CONFIG").value_or("the system's"));
  }
  return error.Hint(cause.hint);
}

}  // namespace beehaul
