#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/streams.h"
#include "format/delimited/dialect.h"

namespace beehaul::delimited {

struct DecodedField {
  std::string_view text;
  bool quoted = false;
  bool null = false;
  bool malformed = false;  // something follows its closing quote
};

// Takes the quotes, escapes and padding off fields. A result views the field itself where it can,
// and otherwise padded memory that storage() keeps alive.
class FieldDecoder {
 public:
  explicit FieldDecoder(const Dialect& dialect) : dialect_(dialect) {}

  DecodedField Decode(std::string_view raw);
  // A padded copy.
  std::string_view Keep(std::string_view text);

  std::shared_ptr<const void> storage() const { return blocks_; }

 private:
  bool HasEscape(std::string_view text) const;
  DecodedField Rewrite(std::string_view text, bool quoted);
  Bytes& BlockWithRoom(size_t bytes);

  const Dialect& dialect_;
  std::shared_ptr<std::vector<Bytes>> blocks_ = std::make_shared<std::vector<Bytes>>();
};

}  // namespace beehaul::delimited
