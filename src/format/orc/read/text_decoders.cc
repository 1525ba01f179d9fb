#include "format/orc/read/column_decoder.h"

namespace beehaul::orc {
namespace {

// Texts stored one after another, beside a stream of their lengths. They are not copied out of the
// block that they were decompressed into.
class DirectTexts final : public ValueDecoder {
 public:
  DirectTexts(size_t column, StreamKind bytes, const StripeStreams& stripe, MemoryMeter& memory,
              bool unpad)
      : lengths_(stripe.OpenIntegers(column, StreamKind::kLength, IntegerDecoder::Sign::kUnsigned)),
        bytes_(stripe.Open(column, bytes)),
        memory_(memory),
        unpad_(unpad) {}

  void Read(size_t count, Column& out) override {
    Buffer<int64_t> lengths(count);
    lengths_.Read(lengths.data(), count);
    uint64_t total = 0;
    uint64_t bits = 0;
    for (const uint64_t length : lengths) {
      total += length;
      bits |= length;
    }
    if (bits > INT32_MAX) ThrowDamaged("a text is too long");
    memory_.Charge(total, 1);

    const char* at = bytes_.Take(total);
    out.text_owners.push_back(bytes_.Keep());
    out.texts.resize(count);
    std::string_view* text = out.texts.data();
    for (const size_t length : lengths) {
      *text++ = {at, length};
      at += length;
    }
    if (!unpad_) return;
    for (auto& padded : out.texts) padded = padded.substr(0, padded.find_last_not_of(' ') + 1);
  }

 private:
  IntegerDecoder lengths_;
  StreamReader bytes_;
  MemoryMeter& memory_;
  bool unpad_;
};

class DictionaryTexts final : public ValueDecoder {
 public:
  DictionaryTexts(size_t column, StripeStreams& stripe, bool unpad)
      : column_(column),
        stripe_(stripe),
        unpad_(unpad),
        indexes_(stripe.OpenIntegers(column, StreamKind::kData, IntegerDecoder::Sign::kUnsigned)) {}

  void Read(size_t count, Column& out) override {
    if (dictionary_.texts.empty()) ReadDictionary();
    Buffer<int64_t> indexes(count);
    indexes_.Read(indexes.data(), count);
    out.text_owners = dictionary_.text_owners;
    out.texts.resize(count);
    const std::span<const std::string_view> entries = dictionary_.texts;
    std::string_view* text = out.texts.data();
    for (const uint64_t index : indexes) {
      if (index >= entries.size()) ThrowDamaged("a value is not in its dictionary");
      *text++ = entries[index];
    }
  }

 private:
  // Put off until now, so that the columns' dictionaries are read in parallel.
  void ReadDictionary() {
    const size_t size = stripe_.footer().encodings[column_].dictionary_size;
    MemoryMeter& memory = stripe_.stripe_memory();
    memory.Charge(size, sizeof(std::string_view) + sizeof(int64_t));
    DirectTexts(column_, StreamKind::kDictionaryData, stripe_, memory, unpad_)
        .Read(size, dictionary_);
  }

  size_t column_;
  StripeStreams& stripe_;
  bool unpad_;
  IntegerDecoder indexes_;
  Column dictionary_;
};

}  // namespace

std::unique_ptr<ValueDecoder> MakeTextDecoder(const Type& type, size_t column,
                                              StripeStreams& stripe) {
  const bool unpad = type.kind == TypeKind::kChar && stripe.values() == Values::kWallClock;
  const EncodingKind encoding = stripe.footer().encodings[column].kind;
  if (encoding == EncodingKind::kDictionary || encoding == EncodingKind::kDictionaryV2) {
    return std::make_unique<DictionaryTexts>(column, stripe, unpad);
  }
  return std::make_unique<DirectTexts>(column, StreamKind::kData, stripe, stripe.batch_memory(),
                                       unpad);
}

}  // namespace beehaul::orc
