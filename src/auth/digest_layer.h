#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "auth/crypto.h"
#include "base/streams.h"

namespace beehaul {

enum class DigestCipher { kNone, kTripleDes, kRc4 };

// One direction of DIGEST-MD5's security layer, as its sender or as its receiver. A token is the
// message, any padding and a MAC, all three perhaps encrypted, then a type and a sequence number.
class DigestLayer {
 public:
  // The most that a token adds to its message.
  static constexpr size_t kOverhead = 24;

  // `session_key` is the RFC's H(A1); `route` is "client-to-server" or "server-to-client".
  DigestLayer(std::string_view session_key, std::string_view route, DigestCipher cipher,
              Cipher::Direction direction);

  void Seal(std::string_view message, Bytes& out);
  void Open(std::string_view token, Bytes& out);

 private:
  std::string_view Decrypt(std::string_view sealed);

  HmacMd5 signer_;
  std::unique_ptr<Cipher> cipher_;
  uint32_t sequence_ = 0;
  Bytes decrypted_;
};

}  // namespace beehaul
