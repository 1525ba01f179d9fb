#include "fs/hdfs/protected_connection.h"

#include <algorithm>
#include <utility>

namespace beehaul::hdfs {
namespace {

class LayeredConnection : public net::Connection {
 public:
  explicit LayeredConnection(std::unique_ptr<net::Connection> raw) : raw_(std::move(raw)) {}

  bool WaitReadable(std::chrono::milliseconds limit) override { return raw_->WaitReadable(limit); }
  void Shutdown() noexcept override { raw_->Shutdown(); }
  void SetSilenceLimit(std::chrono::milliseconds limit) override { raw_->SetSilenceLimit(limit); }
  const net::Endpoint& peer() const override { return raw_->peer(); }

 protected:
  net::Connection& raw() { return *raw_; }

 private:
  std::unique_ptr<net::Connection> raw_;
};

// The tokens carry a byte stream: their bounds have nothing to do with those of messages.
class WrappedConnection final : public LayeredConnection {
 public:
  WrappedConnection(std::unique_ptr<net::Connection> raw, std::unique_ptr<SaslClient> sasl,
                    TokenFraming framing)
      : LayeredConnection(std::move(raw)), sasl_(std::move(sasl)), framing_(framing) {}

  size_t Read(std::span<char> into) override {
    while (unread_.empty()) {
      received_.clear();
      sasl_->Unwrap(framing_.read(raw()), received_);
      unread_ = View(received_);
    }
    const size_t count = unread_.copy(into.data(), into.size());
    unread_.remove_prefix(count);
    return count;
  }

  bool WaitReadable(std::chrono::milliseconds limit) override {
    return !unread_.empty() || raw().WaitReadable(limit);
  }

  void Write(std::span<const std::string_view> parts) override {
    const size_t limit = sasl_->wrap_limit();
    for (std::string_view part : parts) {
      while (!part.empty()) {
        const std::string_view piece = part.substr(0, limit - gathered_.size());
        part.remove_prefix(piece.size());
        gathered_.append(piece);
        if (gathered_.size() == limit) SendGathered();
      }
    }
    if (!gathered_.empty()) SendGathered();
  }

 private:
  void SendGathered() {
    token_.clear();
    sasl_->Wrap(View(gathered_), token_);
    gathered_.clear();
    framing_.write(raw(), View(token_));
  }

  std::unique_ptr<SaslClient> sasl_;
  TokenFraming framing_;
  Bytes gathered_;
  Bytes token_;
  Bytes received_;
  std::string_view unread_;
};

class EncryptedConnection final : public LayeredConnection {
 public:
  EncryptedConnection(std::unique_ptr<net::Connection> raw, std::unique_ptr<Cipher> sending,
                      std::unique_ptr<Cipher> receiving)
      : LayeredConnection(std::move(raw)),
        sending_(std::move(sending)),
        receiving_(std::move(receiving)) {}

  size_t Read(std::span<char> into) override {
    const size_t count = raw().Read(into);
    receiving_->Apply({into.data(), count}, into.data());
    return count;
  }

  void Write(std::span<const std::string_view> parts) override {
    encrypted_.clear();
    for (const std::string_view part : parts) sending_->Apply(part, encrypted_.extend(part.size()));
    raw().Write(View(encrypted_));
  }

 private:
  std::unique_ptr<Cipher> sending_;
  std::unique_ptr<Cipher> receiving_;
  Bytes encrypted_;
};

}  // namespace

std::unique_ptr<net::Connection> WrapConnection(std::unique_ptr<net::Connection> raw,
                                                std::unique_ptr<SaslClient> sasl,
                                                TokenFraming framing) {
  if (sasl->protection() == Protection::kAuthentication) return raw;
  return std::make_unique<WrappedConnection>(std::move(raw), std::move(sasl), framing);
}

std::unique_ptr<net::Connection> EncryptConnection(std::unique_ptr<net::Connection> raw,
                                                   std::unique_ptr<Cipher> sending,
                                                   std::unique_ptr<Cipher> receiving) {
  return std::make_unique<EncryptedConnection>(std::move(raw), std::move(sending),
                                               std::move(receiving));
}

}  // namespace beehaul::hdfs
