#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "beehaul/buffer.h"

namespace beehaul {

using Bytes = Buffer<char>;

inline std::string_view View(const Bytes& bytes) { return {bytes.data(), bytes.size()}; }

// Bytes read once, in order, by one thread at a time.
class InputStream {
 public:
  virtual ~InputStream() = default;
  // Fills some of `into` and returns how much: 0 only at the end.
  virtual size_t Read(std::span<char> into) = 0;

  // Fills all of `into` unless the stream ends first; returns how much.
  size_t ReadFully(std::span<char> into);
  std::string ReadToEnd();
};

// Bytes of known length that any thread may read at any offset.
class RandomInput {
 public:
  virtual ~RandomInput() = default;
  virtual uint64_t Size() const = 0;
  // Fills all of `into`, or throws.
  virtual void ReadAt(uint64_t offset, std::span<char> into) const = 0;
};

// Bytes written in order, by one thread at a time. Destroying it unclosed abandons them: whatever
// was written is the owner's to remove.
class OutputStream {
 public:
  virtual ~OutputStream() = default;
  virtual void Write(std::string_view bytes) = 0;
  // Once this returns, the bytes are complete and durable.
  virtual void Close() = 0;
};

class MemoryInput final : public InputStream, public RandomInput {
 public:
  explicit MemoryInput(std::string bytes) : bytes_(std::move(bytes)) {}
  size_t Read(std::span<char> into) override;
  uint64_t Size() const override { return bytes_.size(); }
  void ReadAt(uint64_t offset, std::span<char> into) const override;

 private:
  std::string bytes_;
  size_t position_ = 0;
};

class MemoryOutput final : public OutputStream {
 public:
  void Write(std::string_view bytes) override { bytes_.append(bytes); }
  void Close() override {}
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

}  // namespace beehaul
