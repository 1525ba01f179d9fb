#pragma once

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

#include "format/orc/damage.h"

namespace beehaul::orc {

// One field of a protocol buffer message. protozero only asserts that a field has the expected wire
// type, and a damaged file may give it any.
class WireField {
 public:
  explicit WireField(protozero::pbf_reader& message)
      : number_(message.tag()), wire_type_(message.wire_type()) {
    if (wire_type_ == Wire::varint) {
      bits_ = message.get_uint64();
    } else if (wire_type_ == Wire::fixed64) {
      bits_ = message.get_fixed64();
    } else if (wire_type_ == Wire::length_delimited) {
      const protozero::data_view view = message.get_view();
      text_ = {view.data(), view.size()};
    } else {
      message.skip();
    }
  }

  uint32_t number() const { return number_; }
  uint64_t Unsigned() const { return Expect(Wire::varint).bits_; }
  uint32_t Unsigned32() const { return static_cast<uint32_t>(Unsigned()); }
  int64_t Zigzag() const { return protozero::decode_zigzag64(Unsigned()); }
  uint64_t Fixed64() const { return Expect(Wire::fixed64).bits_; }
  std::string_view Text() const { return Expect(Wire::length_delimited).text_; }

  // A repeated number, packed or not.
  template <typename T>
  void AppendTo(std::vector<T>& numbers) const {
    if (wire_type_ == Wire::varint) return numbers.push_back(static_cast<T>(bits_));
    const char* end = Text().data() + text_.size();
    for (const char* at = text_.data(); at != end;) {
      numbers.push_back(static_cast<T>(protozero::decode_varint(&at, end)));
    }
  }

 private:
  using Wire = protozero::pbf_wire_type;

  const WireField& Expect(Wire wanted) const {
    if (wire_type_ != wanted) ThrowDamaged("a field of its metadata has the wrong type");
    return *this;
  }

  uint32_t number_;
  Wire wire_type_;
  uint64_t bits_ = 0;
  std::string_view text_;
};

template <typename Visit>
void ForEachField(std::string_view bytes, Visit visit) {
  try {
    for (protozero::pbf_reader message(bytes.data(), bytes.size()); message.next();) {
      visit(WireField(message));
    }
  } catch (const protozero::exception&) {
    ThrowDamaged("its metadata cannot be parsed");
  }
}

}  // namespace beehaul::orc
