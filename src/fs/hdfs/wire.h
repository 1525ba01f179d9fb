#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "beehaul/error.h"
#include "net/connection.h"

// Protocol buffers by field number. The numbers are those of Hadoop's .proto files, whose message
// each use names.
namespace beehaul::hdfs {

inline constexpr const char* kBadReply = "hdfs.bad_reply";
Error BadReply(std::string_view problem);

class Message {
 public:
  Message& Number(uint32_t tag, uint64_t value);
  Message& ZigZag(uint32_t tag, int64_t value);
  Message& Fixed32(uint32_t tag, uint32_t value);
  Message& Fixed64(uint32_t tag, uint64_t value);
  Message& Text(uint32_t tag, std::string_view value);
  Message& Nested(uint32_t tag, const Message& value) { return Text(tag, value.bytes_); }

  const std::string& bytes() const { return bytes_; }
  // With its length in front.
  std::string Delimited() const;

 private:
  std::string bytes_;
};

// A parsed message, which refers to the bytes it was made from. An absent field reads as zero or as
// empty. Throws kBadReply.
class Fields {
 public:
  explicit Fields(std::string_view bytes);
  explicit Fields(std::string&&) = delete;

  bool Has(uint32_t tag) const { return Last(tag) != nullptr; }
  // Of any integer encoding but zigzag.
  uint64_t Number(uint32_t tag, uint64_t otherwise = 0) const;
  int64_t ZigZag(uint32_t tag) const;
  std::string_view View(uint32_t tag) const;
  std::string Text(uint32_t tag) const { return std::string(View(tag)); }
  // Throws if it is absent.
  Fields Nested(uint32_t tag) const;

  std::vector<std::string_view> Views(uint32_t tag) const;
  // Packed or not.
  std::vector<uint64_t> Numbers(uint32_t tag) const;

 private:
  struct Field {
    uint32_t tag;
    uint64_t number;
    std::optional<std::string_view> bytes;
  };

  const Field* Last(uint32_t tag) const;

  std::vector<Field> fields_;
};

// Takes a delimited message off the front of `bytes`.
std::string_view TakeDelimited(std::string_view& bytes);
// One of at most 1 MiB.
std::string ReadDelimited(net::Connection& connection);
// Bytes that follow their 4-byte length, which must be at most `limit`.
std::string ReadFrame(net::Connection& connection, size_t limit);

}  // namespace beehaul::hdfs
