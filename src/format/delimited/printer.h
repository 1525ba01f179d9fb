#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/streams.h"
#include "beehaul/batch.h"
#include "beehaul/schema.h"
#include "column/print.h"
#include "format/delimited/dialect.h"

namespace beehaul::delimited {

// Who will read the values, which matters for those that are not text by nature.
enum class Audience {
  kAnyone,     // binary values are their own bytes, and nested ones are spelled as in print.h
  kHiveTable,  // binary values are in Base64, and nested types are refused
};

// A row with a value that the dialect has no way to spell.
struct UnprintableRow {
  size_t row = 0;
  size_t column = 0;
  std::string_view reason;  // a constant, which follows "the value"
};

// Prints rows so that a reader of the dialect finds the same values. It quotes or escapes only
// where it must. Safe from many threads at once.
class Printer {
 public:
  // Throws a usage Error for a column that `audience` cannot be given.
  Printer(Schema schema, Dialect dialect, Audience audience = Audience::kAnyone);

  // Appends a line of the columns' names. Throws a usage Error if the dialect cannot spell one.
  void PrintHeader(Bytes& out) const;

  // Appends a line, ending in LF, for each row but those that it returns, in order.
  [[nodiscard]] std::vector<UnprintableRow> Print(const Batch& batch, Bytes& out) const;

 private:
  struct FieldPrinter {
    ValuePrinter print = nullptr;  // null when the column's text is the value's
    bool always_plain = false;     // no value of the type needs quotes or escapes
  };

  // Each gives the reason why it could not, or nothing.
  std::string_view PrintValue(const Column& column, size_t index, size_t row, Bytes& scratch,
                              Bytes& out) const;
  std::string_view PrintText(std::string_view text, bool starts_line, Bytes& out) const;
  std::string_view PrintEscaped(std::string_view text, bool disguise, Bytes& out) const;
  std::string_view PrintBare(std::string_view text, bool disguise, Bytes& out) const;
  void PrintQuoted(std::string_view text, Bytes& out) const;
  bool IsSpecial(char c) const { return special_[static_cast<unsigned char>(c)]; }

  Schema schema_;
  Dialect dialect_;
  std::array<bool, 256> special_{};
  std::vector<FieldPrinter> fields_;
};

}  // namespace beehaul::delimited
