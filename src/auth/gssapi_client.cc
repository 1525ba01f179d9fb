#include "auth/gssapi_client.h"

#include <gssapi/gssapi.h>

#include <mutex>
#include <utility>

#include "auth/kerberos_error.h"
#include "auth/kerberos_login.h"
#include "base/big_endian.h"

namespace beehaul {
namespace {

gss_buffer_desc GssInput(std::string_view bytes) {
  return {bytes.size(), const_cast<char*>(bytes.data())};
}

// A buffer that the library fills.
struct GssOutput : gss_buffer_desc {
  GssOutput() : gss_buffer_desc{0, nullptr} {}
  GssOutput(const GssOutput&) = delete;
  GssOutput& operator=(const GssOutput&) = delete;
  ~GssOutput() {
    OM_uint32 minor = 0;
    gss_release_buffer(&minor, this);
  }
  std::string_view view() const { return {static_cast<const char*>(value), length}; }
};

std::string GssStatusText(OM_uint32 major, OM_uint32 minor) {
  OM_uint32 ignored = 0;
  OM_uint32 position = 0;
  GssOutput text;
  gss_display_status(&ignored, minor != 0 ? minor : major,
                     minor != 0 ? GSS_C_MECH_CODE : GSS_C_GSS_CODE, GSS_C_NO_OID, &position, &text);
  return std::string(text.view());
}

// A security context with one service.
class GssContext {
 public:
  GssContext(std::shared_ptr<KerberosLogin> login, std::string service)
      : login_(std::move(login)), service_(std::move(service)) {
    OM_uint32 minor = 0;
    gss_buffer_desc name = GssInput(service_);
    // With no name type, the text is taken as a Kerberos principal and DNS is not consulted.
    const OM_uint32 major = gss_import_name(&minor, &name, GSS_C_NO_OID, &target_);
    if (GSS_ERROR(major)) throw Failure(major, minor);
  }
  GssContext(const GssContext&) = delete;
  GssContext& operator=(const GssContext&) = delete;
  ~GssContext() {
    OM_uint32 minor = 0;
    gss_delete_sec_context(&minor, &context_, GSS_C_NO_BUFFER);
    gss_release_name(&minor, &target_);
  }

  std::string Step(std::string_view token) {
    constexpr OM_uint32 kWanted = GSS_C_MUTUAL_FLAG | GSS_C_REPLAY_FLAG | GSS_C_SEQUENCE_FLAG |
                                  GSS_C_INTEG_FLAG | GSS_C_CONF_FLAG;
    OM_uint32 minor = 0;
    gss_buffer_desc input = GssInput(token);
    GssOutput output;
    const OM_uint32 major = gss_init_sec_context(
        &minor, login_->credential(), &context_, target_, GSS_C_NO_OID, kWanted, 0,
        GSS_C_NO_CHANNEL_BINDINGS, &input, nullptr, &output, nullptr, nullptr);
    if (GSS_ERROR(major)) throw Failure(major, minor);
    established_ = major == GSS_S_COMPLETE;
    return std::string(output.view());
  }

  bool established() const { return established_; }

  size_t WrapLimit(bool encrypt, OM_uint32 token_limit) const {
    OM_uint32 minor = 0;
    OM_uint32 limit = 0;
    gss_wrap_size_limit(&minor, context_, encrypt, GSS_C_QOP_DEFAULT, token_limit, &limit);
    return limit;
  }

  void Wrap(bool encrypt, std::string_view message, Bytes& out) {
    const std::lock_guard lock(mutex_);
    OM_uint32 minor = 0;
    gss_buffer_desc input = GssInput(message);
    GssOutput output;
    const OM_uint32 major =
        gss_wrap(&minor, context_, encrypt, GSS_C_QOP_DEFAULT, &input, nullptr, &output);
    if (GSS_ERROR(major)) throw Failure(major, minor);
    out.append(output.view());
  }

  void Unwrap(bool must_be_encrypted, std::string_view token, Bytes& out) {
    const std::lock_guard lock(mutex_);
    OM_uint32 minor = 0;
    int encrypted = 0;
    gss_buffer_desc input = GssInput(token);
    GssOutput output;
    // Anything but COMPLETE includes tokens that were replayed, dropped or reordered.
    const OM_uint32 major = gss_unwrap(&minor, context_, &input, &output, &encrypted, nullptr);
    if (major != GSS_S_COMPLETE) {
      throw SaslFailure("a message from the server failed its integrity check")
          .With("kerberos", GssStatusText(major, minor));
    }
    if (must_be_encrypted && encrypted == 0) {
      throw SaslFailure("the server sent a message in the clear after agreeing to privacy");
    }
    out.append(output.view());
  }

 private:
  Error Failure(OM_uint32 major, OM_uint32 minor) const {
    const bool expired = GSS_ROUTINE_ERROR(major) == GSS_S_CREDENTIALS_EXPIRED;
    return KerberosError(expired ? KRB5KRB_AP_ERR_TKT_EXPIRED : static_cast<int32_t>(minor),
                         "cannot log in to " + service_, GssStatusText(major, minor))
        .With("user", login_->principal());
  }

  const std::shared_ptr<KerberosLogin> login_;
  const std::string service_;
  gss_name_t target_ = GSS_C_NO_NAME;
  gss_ctx_id_t context_ = GSS_C_NO_CONTEXT;
  bool established_ = false;
  std::mutex mutex_;
};

class GssapiClient final : public SaslClient {
 public:
  GssapiClient(std::shared_ptr<KerberosLogin> login, std::string service, Protections accepted)
      : context_(std::move(login), std::move(service)), accepted_(std::move(accepted)) {}

  std::string Step(std::string_view challenge) override {
    if (complete_) throw SaslFailure("the server went on after the login was complete");
    return context_.established() ? AgreeOnLayer(challenge) : context_.Step(challenge);
  }

  bool IsComplete() const override { return complete_; }
  Protection protection() const override { return protection_; }
  size_t wrap_limit() const override { return wrap_limit_; }
  void Wrap(std::string_view message, Bytes& out) override {
    context_.Wrap(encrypts(), message, out);
  }
  void Unwrap(std::string_view token, Bytes& out) override {
    context_.Unwrap(encrypts(), token, out);
  }

 private:
  bool encrypts() const { return protection_ == Protection::kPrivacy; }

  // Each side sends four bytes: a mask of layers, then the size of the largest token it takes.
  std::string AgreeOnLayer(std::string_view challenge) {
    Bytes offer;
    context_.Unwrap(false, challenge, offer);
    if (offer.size() != 4) throw SaslFailure("the server's offer of protection is malformed");
    const auto word = FromBigEndian<uint32_t>(View(offer));
    Protections offered = AnyProtection();
    std::erase_if(offered, [&](Protection level) {
      return (word >> 24 & static_cast<uint32_t>(level)) == 0;
    });
    protection_ = ChooseProtection(accepted_, offered);
    wrap_limit_ = context_.WrapLimit(encrypts(), word & 0xFFFFFF);
    if (protection_ != Protection::kAuthentication && wrap_limit_ == 0) {
      throw SaslFailure("the server's buffer is too small for any message");
    }

    constexpr uint32_t kOurTokenLimit = 65536;
    Bytes answer;
    context_.Wrap(false, BigEndian(static_cast<uint32_t>(protection_) << 24 | kOurTokenLimit),
                  answer);
    complete_ = true;
    return std::string(View(answer));
  }

  GssContext context_;
  const Protections accepted_;
  Protection protection_ = Protection::kAuthentication;
  size_t wrap_limit_ = 0;
  bool complete_ = false;
};

}  // namespace

std::unique_ptr<SaslClient> MakeGssapiClient(std::shared_ptr<KerberosLogin> login,
                                             std::string service, Protections accepted) {
  return std::make_unique<GssapiClient>(std::move(login), std::move(service), std::move(accepted));
}

std::string SpnegoToken(std::shared_ptr<KerberosLogin> login, std::string service) {
  // Servers take a bare Kerberos token wherever they take one wrapped in SPNEGO's negotiation.
  return GssContext(std::move(login), std::move(service)).Step("");
}

}  // namespace beehaul
