#include "auth/digest_layer.h"

#include <fmt/core.h>
#include <openssl/crypto.h>

#include <algorithm>
#include <string>

#include "auth/sasl.h"
#include "base/big_endian.h"

namespace beehaul {
namespace {

constexpr size_t kDigestMacBytes = 10;
constexpr std::string_view kDigestTokenType("\0\1", 2);
constexpr size_t kDigestTrailerBytes = kDigestTokenType.size() + sizeof(uint32_t);

Error AlteredToken() { return SaslFailure("a message from the server failed its integrity check"); }

}  // namespace

DigestLayer::DigestLayer(std::string_view session_key, std::string_view route, DigestCipher cipher,
                         Cipher::Direction direction)
    : signer_(Md5(fmt::format("{}Digest session key to {} signing key magic constant", session_key,
                              route))) {
  const std::string key =
      Md5(fmt::format("{}Digest H(A1) to {} sealing key magic constant", session_key, route));
  if (cipher == DigestCipher::kRc4) cipher_ = Cipher::Rc4(key);
  if (cipher == DigestCipher::kTripleDes) {
    cipher_ = Cipher::TripleDes(key.substr(0, 14), key.substr(8), direction);
  }
}

void DigestLayer::Seal(std::string_view message, Bytes& out) {
  const std::string sequence = BigEndian(sequence_++);
  const size_t start = out.size();
  out.append(message);
  if (const size_t block = cipher_ ? cipher_->block_size() : 1; block > 1) {
    const size_t padding = block - (message.size() + kDigestMacBytes) % block;
    std::fill_n(out.extend(padding), padding, static_cast<char>(padding));
  }
  out.append({signer_.Of({sequence, message}).data(), kDigestMacBytes});
  if (cipher_) cipher_->Apply(View(out).substr(start), out.data() + start);
  out.append(kDigestTokenType);
  out.append(sequence);
}

std::string_view DigestLayer::Decrypt(std::string_view sealed) {
  if (sealed.size() % cipher_->block_size() != 0) throw AlteredToken();
  decrypted_.resize(sealed.size());
  cipher_->Apply(sealed, decrypted_.data());
  return View(decrypted_);
}

void DigestLayer::Open(std::string_view token, Bytes& out) {
  const std::string sequence = BigEndian(sequence_++);
  if (token.size() < kDigestMacBytes + kDigestTrailerBytes ||
      !token.ends_with(std::string(kDigestTokenType) + sequence)) {
    throw AlteredToken();
  }
  std::string_view message = token.substr(0, token.size() - kDigestTrailerBytes);
  if (cipher_) message = Decrypt(message);
  const std::string_view mac = message.substr(message.size() - kDigestMacBytes);
  message.remove_suffix(kDigestMacBytes);
  if (cipher_ && cipher_->block_size() > 1) {
    // Bad padding is left to fail the MAC, so that the two faults look alike from outside.
    message.remove_suffix(std::min<size_t>(static_cast<uint8_t>(message.back()), message.size()));
  }
  if (CRYPTO_memcmp(signer_.Of({sequence, message}).data(), mac.data(), mac.size()) != 0) {
    throw AlteredToken();
  }
  out.append(message);
}

}  // namespace beehaul
