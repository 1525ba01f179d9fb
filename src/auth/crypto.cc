#include "auth/crypto.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>

#include <cstdint>
#include <numeric>
#include <utility>

#include "auth/sasl.h"

namespace beehaul {
namespace {

const unsigned char* Octets(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}
unsigned char* Octets(char* bytes) { return reinterpret_cast<unsigned char*>(bytes); }

void RequireAlgorithm(bool worked, const char* algorithm) {
  if (worked) return;
  throw Error(ErrorKind::kUsage, "sasl.no_algorithm", "OpenSSL refuses what Hadoop's login needs")
      .With("algorithm", algorithm)
      .Hint("run without OpenSSL's FIPS mode");
}

class OpenSslCipher final : public Cipher {
 public:
  OpenSslCipher(const EVP_CIPHER* type, std::string_view key, std::string_view iv,
                Direction direction) {
    if (std::cmp_not_equal(key.size(), EVP_CIPHER_get_key_length(type)) ||
        std::cmp_not_equal(iv.size(), EVP_CIPHER_get_iv_length(type))) {
      throw SaslFailure("the server sent a key of the wrong length");
    }
    RequireAlgorithm(EVP_CipherInit_ex(context_.get(), type, nullptr, Octets(key.data()),
                                       Octets(iv.data()), direction == Direction::kEncrypt) == 1,
                     EVP_CIPHER_get0_name(type));
    EVP_CIPHER_CTX_set_padding(context_.get(), 0);
  }

  size_t block_size() const override { return EVP_CIPHER_CTX_get_block_size(context_.get()); }

  void Apply(std::string_view input, char* output) override {
    int written = 0;
    RequireAlgorithm(EVP_CipherUpdate(context_.get(), Octets(output), &written,
                                      Octets(input.data()), static_cast<int>(input.size())) == 1,
                     "the agreed cipher");
  }

 private:
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context_{EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free};
};

// OpenSSL 3 keeps RC4 in its legacy provider, which many systems do not install.
class Rc4Cipher final : public Cipher {
 public:
  explicit Rc4Cipher(std::string_view key) {
    std::iota(state_.begin(), state_.end(), 0);
    uint32_t j = 0;
    for (size_t i = 0; i < state_.size(); ++i) {
      j = (j + state_[i] + static_cast<uint8_t>(key[i % key.size()])) & 0xFF;
      std::swap(state_[i], state_[j]);
    }
  }

  size_t block_size() const override { return 1; }

  void Apply(std::string_view input, char* output) override {
    uint32_t i = i_;
    uint32_t j = j_;
    for (const char byte : input) {
      i = (i + 1) & 0xFF;
      const uint32_t first = state_[i];
      j = (j + first) & 0xFF;
      const uint32_t second = state_[j];
      state_[i] = second;
      state_[j] = first;
      *output++ = static_cast<char>(byte ^ state_[(first + second) & 0xFF]);
    }
    i_ = i;
    j_ = j;
  }

 private:
  std::array<uint32_t, 256> state_{};
  uint32_t i_ = 0;
  uint32_t j_ = 0;
};

// DES takes seven bits of key from each byte and ignores the lowest.
std::string SpreadDesKey(std::string_view seven_bytes) {
  uint64_t bits = 0;
  for (const char byte : seven_bytes) bits = bits << 8 | static_cast<uint8_t>(byte);
  std::string key;
  for (int shift = 49; shift >= 0; shift -= 7) key += static_cast<char>((bits >> shift) << 1);
  return key;
}

}  // namespace

std::string Md5(std::string_view bytes) {
  std::string digest(16, '\0');
  RequireAlgorithm(EVP_Digest(bytes.data(), bytes.size(), Octets(digest.data()), nullptr, EVP_md5(),
                              nullptr) == 1,
                   "MD5");
  return digest;
}

struct HmacMd5::Context {
  std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> type{EVP_MAC_fetch(nullptr, "HMAC", nullptr),
                                                         EVP_MAC_free};
  std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)> mac{
      type ? EVP_MAC_CTX_new(type.get()) : nullptr, EVP_MAC_CTX_free};
};

HmacMd5::HmacMd5(std::string_view key) : context_(std::make_unique<Context>()) {
  std::string digest_name = "MD5";
  const std::array parameters = {
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest_name.data(), 0),
      OSSL_PARAM_construct_end()};
  RequireAlgorithm(context_->mac && EVP_MAC_init(context_->mac.get(), Octets(key.data()),
                                                 key.size(), parameters.data()) == 1,
                   "HMAC-MD5");
}

HmacMd5::~HmacMd5() = default;

HmacMd5::Digest HmacMd5::Of(std::initializer_list<std::string_view> parts) {
  EVP_MAC_CTX* mac = context_->mac.get();
  bool worked = EVP_MAC_init(mac, nullptr, 0, nullptr) == 1;
  for (const std::string_view part : parts) {
    worked = worked && EVP_MAC_update(mac, Octets(part.data()), part.size()) == 1;
  }
  Digest digest{};
  size_t written = 0;
  RequireAlgorithm(
      worked && EVP_MAC_final(mac, Octets(digest.data()), &written, digest.size()) == 1,
      "HMAC-MD5");
  return digest;
}

std::unique_ptr<Cipher> Cipher::AesCtr(std::string_view key, std::string_view iv) {
  const EVP_CIPHER* type = EVP_aes_128_ctr();
  if (key.size() == 24) type = EVP_aes_192_ctr();
  if (key.size() == 32) type = EVP_aes_256_ctr();
  return std::make_unique<OpenSslCipher>(type, key, iv, Direction::kEncrypt);
}

std::unique_ptr<Cipher> Cipher::TripleDes(std::string_view key, std::string_view iv,
                                          Direction direction) {
  return std::make_unique<OpenSslCipher>(
      EVP_des_ede_cbc(), SpreadDesKey(key.substr(0, 7)) + SpreadDesKey(key.substr(7, 7)), iv,
      direction);
}

std::unique_ptr<Cipher> Cipher::Rc4(std::string_view key) {
  return std::make_unique<Rc4Cipher>(key);
}

}  // namespace beehaul
