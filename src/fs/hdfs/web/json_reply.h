#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace beehaul::hdfs {

// A value in a WebHDFS reply. What is absent, or of another type, reads as zero or as empty.
class JsonReply {
 public:
  // Text that is not JSON gives an absent value.
  explicit JsonReply(std::string_view text);

  JsonReply operator[](const char* key) const;
  bool exists() const { return node_ != nullptr; }
  bool IsTrue() const;
  uint64_t Number() const;
  std::string Text() const;
  std::vector<JsonReply> Items() const;

 private:
  JsonReply() = default;
  JsonReply Below(const void* node) const;

  std::shared_ptr<const void> node_;  // keeps the whole document alive
};

}  // namespace beehaul::hdfs
