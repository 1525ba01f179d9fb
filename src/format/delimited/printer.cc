#include "format/delimited/printer.h"

#include <algorithm>
#include <utility>

#include "base/base64.h"
#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul::delimited {
namespace {

// Every byte that a boolean, a number, a date or a timestamp can be spelled with.
constexpr std::string_view kScalarBytes = "0123456789-.: EINaefilnrstuy";

constexpr std::string_view kHoldsLineBreak = "holds a line break, which would end the row";
constexpr std::string_view kHoldsDelimiter = "holds the delimiter, which would end the field";
constexpr std::string_view kLooksLikeOther =
    "would be read as NULL, or without its byte-order mark or its spaces";

void PrintBase64(const Type& /*type*/, const Column& column, size_t row, Bytes& out) {
  out.append(EncodeBase64(column.texts[row]));
}

char LetterOf(char control) {
  if (control == '\n') return 'n';
  return control == '\r' ? 'r' : '\0';
}

}  // namespace

Printer::Printer(Schema schema, Dialect dialect, Audience audience)
    : schema_(std::move(schema)), dialect_(std::move(dialect)) {
  for (const char c : {'\n', '\r', dialect_.delimiter.at(0), dialect_.quote.value_or('\n'),
                       dialect_.escape.value_or('\n')}) {
    special_[static_cast<unsigned char>(c)] = true;
  }
  const bool scalars_are_plain =
      std::ranges::none_of(kScalarBytes, [&](char c) { return IsSpecial(c); }) &&
      (dialect_.null_text.empty() ||
       dialect_.null_text.find_first_not_of(kScalarBytes) != std::string::npos);

  for (const Field& field : schema_.fields) {
    const Storage storage = StorageOf(field.type);
    const bool nested = storage >= Storage::kStruct;
    if (audience == Audience::kHiveTable && nested) {
      throw Error(ErrorKind::kUsage, "text.nested_type", "cannot write a nested type as Hive text")
          .With("column", field.name)
          .With("type", field.type.ToString())
          .Hint("use a table that is stored as ORC");
    }
    if (storage != Storage::kText) {
      fields_.push_back({PrinterFor(field.type), scalars_are_plain && !nested});
    } else if (audience == Audience::kHiveTable && field.type.kind == TypeKind::kBinary) {
      fields_.push_back({PrintBase64, false});
    } else {
      fields_.emplace_back();
    }
  }
}

void Printer::PrintHeader(Bytes& out) const {
  for (size_t i = 0; i < schema_.fields.size(); ++i) {
    if (i != 0) out.append(dialect_.delimiter);
    const std::string& name = schema_.fields[i].name;
    if (const std::string_view reason = PrintText(name, i == 0, out); !reason.empty()) {
      throw Error(ErrorKind::kUsage, "text.unprintable_name",
                  "a column's name " + std::string(reason))
          .With("column", Excerpt(name));
    }
  }
  out.push_back('\n');
}

std::vector<UnprintableRow> Printer::Print(const Batch& batch, Bytes& out) const {
  std::vector<UnprintableRow> unprintable;
  Bytes scratch;
  for (size_t row = 0; row < batch.rows; ++row) {
    const size_t line_start = out.size();
    std::string_view reason;
    size_t index = 0;
    for (; index < fields_.size() && reason.empty(); ++index) {
      if (index != 0) {
        for (const char c : dialect_.delimiter) out.push_back(c);
      }
      reason = PrintValue(batch.columns[index], index, row, scratch, out);
    }
    if (reason.empty()) {
      out.push_back('\n');
    } else {
      out.resize(line_start);
      unprintable.push_back({row, index - 1, reason});
    }
  }
  return unprintable;
}

std::string_view Printer::PrintValue(const Column& column, size_t index, size_t row, Bytes& scratch,
                                     Bytes& out) const {
  if (column.IsNull(row)) {
    out.append(dialect_.null_text);
    return {};
  }
  const FieldPrinter& field = fields_[index];
  if (field.print == nullptr) return PrintText(column.texts[row], index == 0, out);
  if (field.always_plain) {
    field.print(schema_.fields[index].type, column, row, out);
    return {};
  }
  scratch.clear();
  field.print(schema_.fields[index].type, column, row, scratch);
  return PrintText(View(scratch), index == 0, out);
}

std::string_view Printer::PrintText(std::string_view text, bool starts_line, Bytes& out) const {
  // Any line may become a file's first, where readers drop a byte-order mark.
  const bool disguise = text == dialect_.null_text ||
                        (starts_line && text.starts_with("\xEF\xBB\xBF")) ||
                        (dialect_.trim && (text.starts_with(' ') || text.ends_with(' ')));
  bool has_special = false;
  for (const char c : text) has_special |= IsSpecial(c);

  if (!disguise && !has_special) {
    out.append(text);
    return {};
  }
  if (dialect_.quote) {
    PrintQuoted(text, out);
    return {};
  }
  return dialect_.escape ? PrintEscaped(text, disguise, out) : PrintBare(text, disguise, out);
}

void Printer::PrintQuoted(std::string_view text, Bytes& out) const {
  const char quote = dialect_.quote.value_or('"');
  out.push_back(quote);
  for (const char c : text) {
    if (c == quote || c == dialect_.escape) out.push_back(c);
    out.push_back(c);
  }
  out.push_back(quote);
}

std::string_view Printer::PrintEscaped(std::string_view text, bool disguise, Bytes& out) const {
  if (disguise && dialect_.trim) return kLooksLikeOther;
  const size_t start = out.size();
  for (const char c : text) {
    // Hadoop cuts lines before it looks for escapes, so a line break needs its letter.
    const char letter = LetterOf(c);
    if (letter != '\0' && dialect_.escaped_letters.find(letter) == std::string::npos) {
      return kHoldsLineBreak;
    }
    // One needless escape is a disguise, except before a letter that it would give a meaning.
    const bool is_letter = c == 'n' || c == 'r' || c == 't';
    if (IsSpecial(c) || (disguise && !is_letter)) {
      out.push_back(dialect_.escape.value_or('\\'));
      disguise = false;
    }
    out.push_back(letter != '\0' ? letter : c);
  }
  return disguise || View(out).substr(start) == dialect_.null_text ? kLooksLikeOther : "";
}

std::string_view Printer::PrintBare(std::string_view text, bool disguise, Bytes& out) const {
  if (disguise) return kLooksLikeOther;
  if (text.find_first_of("\r\n") != std::string_view::npos) return kHoldsLineBreak;
  // A long delimiter may also begin in the value and end in the real one.
  if ((std::string(text) + dialect_.delimiter).find(dialect_.delimiter) < text.size()) {
    return kHoldsDelimiter;
  }
  out.append(text);
  return {};
}

}  // namespace beehaul::delimited
