#include "fs/hdfs/wire.h"

#include <algorithm>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "base/big_endian.h"

namespace beehaul::hdfs {
namespace {

uint64_t TakeVarint(std::string_view& bytes) {
  const char* position = bytes.data();
  try {
    const uint64_t value = protozero::decode_varint(&position, position + bytes.size());
    bytes.remove_prefix(static_cast<size_t>(position - bytes.data()));
    return value;
  } catch (const protozero::exception&) {
    throw BadReply("a number is malformed");
  }
}

}  // namespace

Error BadReply(std::string_view problem) {
  return Error(ErrorKind::kUnreachable, kBadReply,
               std::string("the server's reply is not valid HDFS: ").append(problem))
      .Hint("check that the address is the NameNode's RPC port, often 8020, not its web port");
}

Message& Message::Number(uint32_t tag, uint64_t value) {
  protozero::pbf_writer(bytes_).add_uint64(tag, value);
  return *this;
}

Message& Message::ZigZag(uint32_t tag, int64_t value) {
  return Number(tag, protozero::encode_zigzag64(value));
}

Message& Message::Fixed32(uint32_t tag, uint32_t value) {
  protozero::pbf_writer(bytes_).add_fixed32(tag, value);
  return *this;
}

Message& Message::Fixed64(uint32_t tag, uint64_t value) {
  protozero::pbf_writer(bytes_).add_fixed64(tag, value);
  return *this;
}

Message& Message::Text(uint32_t tag, std::string_view value) {
  protozero::pbf_writer(bytes_).add_bytes(tag, value.data(), value.size());
  return *this;
}

std::string Message::Delimited() const {
  std::string delimited;
  protozero::add_varint_to_buffer(&delimited, bytes_.size());
  return delimited += bytes_;
}

Fields::Fields(std::string_view bytes) {
  // Hadoop's longest messages are listings of some thousand entries.
  constexpr size_t kMaxFields = size_t{1} << 20;
  using protozero::pbf_wire_type;
  try {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    while (reader.next()) {
      if (fields_.size() == kMaxFields) throw BadReply("a message has over a million fields");
      Field& field = fields_.emplace_back(Field{reader.tag(), 0, std::nullopt});
      if (reader.wire_type() == pbf_wire_type::varint) {
        field.number = reader.get_uint64();
      } else if (reader.wire_type() == pbf_wire_type::fixed64) {
        field.number = reader.get_fixed64();
      } else if (reader.wire_type() == pbf_wire_type::fixed32) {
        field.number = reader.get_fixed32();
      } else {
        const protozero::data_view view = reader.get_view();
        field.bytes.emplace(view.data(), view.size());
      }
    }
  } catch (const protozero::exception&) {
    throw BadReply("a message is malformed");
  }
}

const Fields::Field* Fields::Last(uint32_t tag) const {
  const auto found = std::ranges::find(fields_.rbegin(), fields_.rend(), tag, &Field::tag);
  return found != fields_.rend() ? &*found : nullptr;
}

uint64_t Fields::Number(uint32_t tag, uint64_t otherwise) const {
  const Field* field = Last(tag);
  return field != nullptr ? field->number : otherwise;
}

int64_t Fields::ZigZag(uint32_t tag) const { return protozero::decode_zigzag64(Number(tag)); }

std::string_view Fields::View(uint32_t tag) const {
  const Field* field = Last(tag);
  return field != nullptr ? field->bytes.value_or("") : "";
}

Fields Fields::Nested(uint32_t tag) const {
  if (!Has(tag)) throw BadReply("a required part is missing");
  return Fields(View(tag));
}

std::vector<std::string_view> Fields::Views(uint32_t tag) const {
  std::vector<std::string_view> views;
  for (const Field& field : fields_) {
    if (field.tag == tag && field.bytes) views.push_back(*field.bytes);
  }
  return views;
}

std::vector<uint64_t> Fields::Numbers(uint32_t tag) const {
  std::vector<uint64_t> numbers;
  for (const Field& field : fields_) {
    if (field.tag != tag) continue;
    if (!field.bytes) numbers.push_back(field.number);
    std::string_view packed = field.bytes.value_or("");
    while (!packed.empty()) numbers.push_back(TakeVarint(packed));
  }
  return numbers;
}

std::string_view TakeDelimited(std::string_view& bytes) {
  const uint64_t length = TakeVarint(bytes);
  if (length > bytes.size()) throw BadReply("a message is cut short");
  const std::string_view message = bytes.substr(0, length);
  bytes.remove_prefix(length);
  return message;
}

std::string ReadDelimited(net::Connection& connection) {
  std::string prefix = connection.ReadExactly(1);
  while ((prefix.back() & 0x80) != 0 && prefix.size() < 4) prefix += connection.ReadExactly(1);
  std::string_view digits = prefix;
  const uint64_t length = TakeVarint(digits);
  if (length > size_t{1} << 20) throw BadReply("a message is too long");
  return connection.ReadExactly(length);
}

std::string ReadFrame(net::Connection& connection, size_t limit) {
  const auto length = FromBigEndian<uint32_t>(connection.ReadExactly(4));
  if (length > limit) throw BadReply("a frame is too long");
  return connection.ReadExactly(length);
}

}  // namespace beehaul::hdfs
