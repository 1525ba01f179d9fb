#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

// The primitives that Hadoop's protocols prescribe. Several are weak; none is a free choice.
namespace beehaul {

// Sixteen raw bytes.
std::string Md5(std::string_view bytes);

class HmacMd5 {
 public:
  using Digest = std::array<char, 16>;

  explicit HmacMd5(std::string_view key);
  ~HmacMd5();

  Digest Of(std::initializer_list<std::string_view> parts);

 private:
  struct Context;
  std::unique_ptr<Context> context_;
};

// One direction of an encrypted stream: its state runs on from call to call.
class Cipher {
 public:
  enum class Direction { kDecrypt, kEncrypt };

  // The key has 16, 24 or 32 bytes and the IV 16; others throw.
  static std::unique_ptr<Cipher> AesCtr(std::string_view key, std::string_view iv);
  // Two-key triple DES in CBC mode, from 14 bytes of key without parity bits.
  static std::unique_ptr<Cipher> TripleDes(std::string_view key, std::string_view iv,
                                           Direction direction);
  static std::unique_ptr<Cipher> Rc4(std::string_view key);

  virtual ~Cipher() = default;
  virtual size_t block_size() const = 0;
  // `input` is whole blocks. `output` has room for as much, and may be the same memory.
  virtual void Apply(std::string_view input, char* output) = 0;
};

}  // namespace beehaul
