#pragma once

#include <gtest/gtest.h>

#include <protozero/pbf_writer.hpp>
#include <string>
#include <vector>

#include "column/print.h"
#include "format/orc/field_numbers.h"
#include "format/orc/file_reader.h"

namespace beehaul::orc {

inline std::string BytesOf(std::initializer_list<int> bytes) {
  return {bytes.begin(), bytes.end()};
}

inline std::string Varint(uint64_t value) {
  std::string bytes;
  for (; value >= 128; value >>= 7) bytes += static_cast<char>(value | 128);
  return bytes + static_cast<char>(value);
}

// One run of literals in the first integer encoding.
inline std::string UnsignedRun(const std::vector<uint64_t>& values) {
  std::string bytes(1, static_cast<char>(256 - values.size()));
  for (const uint64_t value : values) bytes += Varint(value);
  return bytes;
}

inline std::string SignedRun(const std::vector<int64_t>& values) {
  std::vector<uint64_t> zigzags;
  zigzags.reserve(values.size());
  for (const int64_t value : values) zigzags.push_back(protozero::encode_zigzag64(value));
  return UnsignedRun(zigzags);
}

// An uncompressed file of one stripe, spelled out part by part, so that it can say what no writer
// here would.
struct CraftedFile {
  struct TypeNode {
    StoredKind kind;
    std::vector<uint32_t> subtypes;
    uint32_t precision = 0;
    uint32_t scale = 0;
  };
  struct Stream {
    uint32_t column;
    StreamKind kind;
    std::string bytes;
  };

  // A struct of one column, "c1".
  static CraftedFile Of(TypeNode type, uint64_t rows, std::vector<Stream> streams) {
    return {{{StoredKind::kStruct, {1}}, std::move(type)}, rows, std::move(streams)};
  }

  std::vector<TypeNode> types;
  uint64_t rows = 0;
  std::vector<Stream> streams;
  std::string zone = "UTC";
  uint32_t writer = 0;
  Calendar calendar = Calendar::kUnstated;
  uint32_t dictionary_size = 0;  // if not 0, every column claims a dictionary
  std::string footer_extra;      // later fields replace earlier ones
  std::string postscript_extra;

  std::string StripeFooterBytes() const {
    std::string bytes;
    protozero::pbf_writer out(bytes);
    for (const Stream& stream : streams) {
      protozero::pbf_writer part(out, field::stripe_footer::kStreams);
      part.add_uint32(field::stream::kKind, static_cast<uint32_t>(stream.kind));
      part.add_uint32(field::stream::kColumn, stream.column);
      part.add_uint64(field::stream::kLength, stream.bytes.size());
    }
    for (size_t i = 0; i < types.size(); ++i) {
      protozero::pbf_writer part(out, field::stripe_footer::kEncodings);
      part.add_uint32(field::encoding::kKind, dictionary_size > 0 ? 1 : 0);
      part.add_uint32(field::encoding::kDictionarySize, dictionary_size);
    }
    out.add_string(field::stripe_footer::kZone, zone);
    return bytes;
  }

  std::string FooterBytes(size_t data_length) const {
    std::string bytes;
    protozero::pbf_writer out(bytes);
    {
      protozero::pbf_writer stripe(out, field::footer::kStripes);
      stripe.add_uint64(field::stripe::kOffset, kMagic.size());
      stripe.add_uint64(field::stripe::kDataLength, data_length);
      stripe.add_uint64(field::stripe::kFooterLength, StripeFooterBytes().size());
      stripe.add_uint64(field::stripe::kRows, rows);
    }
    for (const TypeNode& type : types) {
      protozero::pbf_writer part(out, field::footer::kTypes);
      part.add_uint32(field::type::kKind, static_cast<uint32_t>(type.kind));
      for (const uint32_t subtype : type.subtypes) {
        part.add_uint32(field::type::kSubtypes, subtype);
        part.add_string(field::type::kFieldNames, "c" + std::to_string(subtype));
      }
      part.add_uint32(field::type::kPrecision, type.precision);
      part.add_uint32(field::type::kScale, type.scale);
    }
    out.add_uint64(field::footer::kRows, rows);
    out.add_uint32(field::footer::kWriter, writer);
    out.add_uint32(field::footer::kCalendar, static_cast<uint32_t>(calendar));
    return bytes + footer_extra;
  }

  std::string Spell() const {
    std::string data;
    for (const Stream& stream : streams) data += stream.bytes;
    const std::string footer = FooterBytes(data.size());
    std::string postscript;
    protozero::pbf_writer(postscript).add_uint64(field::postscript::kFooterLength, footer.size());
    postscript += postscript_extra;
    return "ORC" + data + StripeFooterBytes() + footer + postscript +
           static_cast<char>(postscript.size());
  }
};

inline FileReader OpenBytes(std::string bytes) {
  return {std::make_shared<MemoryInput>(std::move(bytes)), "crafted.orc"};
}

using Texts = std::vector<std::string>;

// The first column, as Hive would print it.
inline Texts ReadTexts(const std::string& bytes, const ReadOptions& options = {}) {
  const FileReader file = OpenBytes(bytes);
  const auto reader = file.Read(options);
  Texts texts;
  while (const auto batch = reader->Next()) {
    for (size_t row = 0; row < batch->rows; ++row) {
      texts.push_back(ValueText(file.tail().schema.fields[0].type, batch->columns[0], row));
    }
  }
  return texts;
}

}  // namespace beehaul::orc
