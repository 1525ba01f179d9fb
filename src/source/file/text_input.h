#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/streams.h"
#include "base/workers.h"
#include "codec/charset.h"

namespace beehaul::text {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// One file's text as UTF-8, whatever it was compressed with or encoded in. Its start is held in
// memory, for finding the layout.
class TextInput {
 public:
  // `length` is 0 when unknown. Throws a data Error for a file that is not text at all.
  TextInput(std::unique_ptr<InputStream> stored, uint64_t length, const std::string& name,
            const std::string& encoding, Workers& workers);

  // Padded. Once it is the whole text, it ends with a line end.
  std::string_view head() const { return View(head_); }
  bool head_is_whole() const { return head_is_whole_; }
  void ExtendHead();
  Bytes TakeHead() { return std::move(head_); }
  // What follows the head.
  InputStream& rest() { return *stream_; }

  const std::optional<Charset>& charset() const { return charset_; }
  std::string_view compression() const { return compression_; }
  // Whether offsets in the text are offsets in the file.
  bool is_verbatim() const { return !charset_ && compression_.empty(); }
  uint64_t stored_bytes_read() const { return *stored_bytes_read_; }

 private:
  void ReadHead(size_t size);
  void ReturnHead();
  void Decompress(const std::string& name);
  void ChooseCharset(const std::string& name, const std::string& encoding);

  std::shared_ptr<uint64_t> stored_bytes_read_ = std::make_shared<uint64_t>();
  std::unique_ptr<InputStream> stream_;
  Bytes head_;
  bool head_is_whole_ = false;
  std::string_view compression_;
  std::optional<Charset> charset_;
};

// Adds the line end that a text's last row may lack.
void EndLastLine(Bytes& text);

}  // namespace beehaul::text
