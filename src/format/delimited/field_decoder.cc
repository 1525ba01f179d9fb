#include "format/delimited/field_decoder.h"

#include <algorithm>

namespace beehaul::delimited {
namespace {

std::string_view WithoutSpaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

char ControlFor(char letter) {
  if (letter == 'n') return '\n';
  return letter == 'r' ? '\r' : '\t';
}

}  // namespace

DecodedField FieldDecoder::Decode(std::string_view raw) {
  const std::string_view bare = WithoutSpaces(raw);
  if (dialect_.quote && bare.starts_with(*dialect_.quote)) {
    if (bare == dialect_.null_text) return {.null = true};
    const std::string_view rest = bare.substr(1);
    if (rest.empty() || rest.find(*dialect_.quote) != rest.size() - 1 || HasEscape(rest)) {
      return Rewrite(rest, true);
    }
    return {.text = rest.substr(0, rest.size() - 1), .quoted = true};
  }
  const std::string_view text = dialect_.trim ? bare : raw;
  if (text == dialect_.null_text) return {.text = text, .null = true};
  return HasEscape(text) ? Rewrite(text, false) : DecodedField{.text = text};
}

std::string_view FieldDecoder::Keep(std::string_view text) {
  Bytes& block = BlockWithRoom(text.size());
  block.append(text);
  return View(block).substr(block.size() - text.size());
}

bool FieldDecoder::HasEscape(std::string_view text) const {
  return dialect_.escape && text.find(*dialect_.escape) != std::string_view::npos;
}

// If `quoted`, `text` starts after the opening quote.
DecodedField FieldDecoder::Rewrite(std::string_view text, bool quoted) {
  Bytes& block = BlockWithRoom(text.size());
  char* const start = block.end();
  char* out = start;
  bool closed = !quoted;
  const bool only_quotes = quoted && !dialect_.escape;
  for (size_t i = 0; i < text.size(); ++i) {
    if (only_quotes) {
      const size_t plain = std::min(text.find(*dialect_.quote, i), text.size() - 1) - i;
      out += text.copy(out, plain, i);
      i += plain;
    }
    char c = text[i];
    const bool last = i + 1 == text.size();
    if (c == dialect_.escape && !last) {
      c = text[++i];
      if (dialect_.escaped_letters.find(c) != std::string::npos) c = ControlFor(c);
    } else if (quoted && c == dialect_.quote && (last || text[++i] != c)) {
      closed = last;
      break;
    }
    *out++ = c;
  }
  block.extend(out - start);
  return {.text = {start, out}, .quoted = quoted, .malformed = !closed};
}

Bytes& FieldDecoder::BlockWithRoom(size_t bytes) {
  constexpr size_t kBlockSize = (size_t{64} << 10) - kBufferPadding;
  if (blocks_->empty() || blocks_->back().capacity() - blocks_->back().size() < bytes) {
    blocks_->emplace_back().reserve(std::max(bytes, kBlockSize));
  }
  return blocks_->back();
}

}  // namespace beehaul::delimited
