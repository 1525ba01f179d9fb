#pragma once

#include <string>
#include <vector>

#include "base/streams.h"
#include "format/delimited/field_decoder.h"
#include "format/delimited/scanner.h"

// The scanner's rules, one byte at a time, and its results in a form that can be compared.
namespace beehaul::test {

struct ScannedRow {
  uint32_t lines_before = 0;
  std::vector<std::string> fields;

  bool operator==(const ScannedRow&) const = default;
};

inline std::vector<delimited::Dialect> VariedDialects() {
  return {{},
          {.quote = {}},
          {.delimiter = "|+|"},
          {.delimiter = "||"},
          {.escape = '\\', .escapes_line_ends = true},
          {.delimiter = "|", .quote = {}, .escape = '\\'}};
}

inline std::vector<ScannedRow> ScanByModel(const delimited::Dialect& dialect,
                                           std::string_view text) {
  const auto line_end_at = [&](size_t at) -> size_t {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\r\n")) return 2;
    return rest.starts_with('\n') || rest.starts_with('\r') ? 1 : 0;
  };
  std::vector<ScannedRow> rows(1);
  std::string field;
  uint32_t lines = 0;
  bool quoted = false;
  bool just_closed = false;
  for (size_t at = 0, length = 0; at < text.size(); at += length) {
    const size_t line_end = line_end_at(at);
    const bool doubles = std::exchange(just_closed, false);
    length = std::max<size_t>(line_end, 1);
    lines += line_end > 0 ? 1 : 0;
    if (text[at] == dialect.escape) {
      const size_t escaped_end = line_end_at(at + 1);
      if (escaped_end == 0 || dialect.escapes_line_ends) {
        length += std::max<size_t>(escaped_end, 1);
        lines += escaped_end > 0 ? 1 : 0;
      }
    } else if (text[at] == dialect.quote) {
      just_closed = quoted;
      quoted = !quoted && (doubles || field.find_first_not_of(' ') == std::string::npos);
    } else if (!quoted && (line_end > 0 || text.substr(at).starts_with(dialect.delimiter))) {
      rows.back().fields.push_back(std::exchange(field, ""));
      if (line_end > 0) rows.push_back({lines});
      if (line_end == 0) length = dialect.delimiter.size();
      continue;
    }
    field += text.substr(at, length);
  }
  rows.pop_back();
  return rows;
}

// Nothing if the index promises plain quotes for a field that has others.
inline std::optional<std::vector<ScannedRow>> ScanInSteps(const delimited::Dialect& dialect,
                                                          std::string_view text, size_t step) {
  Bytes padded(text.size() + 1);
  std::fill_n(padded.data(), text.size() + kBufferPadding, "\n\","[step % 3]);
  text = {padded.data(), text.copy(padded.data(), text.size())};
  std::vector<ScannedRow> rows;
  delimited::FieldDecoder decoder(dialect);
  delimited::RowIndex index;
  uint32_t lines = 0;
  size_t at = 0;
  do {
    Scan(dialect, text, at, at + step, index);
    for (size_t row = 0; row < index.rows(); ++row) {
      rows.push_back({lines + index.row_lines[row]});
      for (size_t field = 0; field < index.FieldCount(row); ++field) {
        const std::string_view raw = RawField(dialect, text, index, row, field);
        rows.back().fields.emplace_back(raw);
        const delimited::DecodedField decoded = decoder.Decode(raw);
        const bool quoted = index.has_quotes && !raw.empty() && raw[0] == dialect.quote;
        const std::string_view plain = quoted ? raw.substr(1, raw.size() - 2) : raw;
        if (!index.needs_decoding && (decoded.malformed || decoded.text != plain)) return {};
      }
    }
    at = index.RowStart(index.rows());
    lines += index.row_lines.back();
  } while (index.rows() > 0);
  return rows;
}

}  // namespace beehaul::test
