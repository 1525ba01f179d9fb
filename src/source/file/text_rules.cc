#include "source/file/text_rules.h"

#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul::text {

delimited::Dialect GivenDialect(const TextRules& rules) {
  if (rules.table_dialect) return *rules.table_dialect;
  const TextOptions& options = rules.options;
  delimited::Dialect dialect =
      rules.hive_text ? delimited::Dialect::HiveText() : delimited::Dialect();
  const auto character = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text[0]);
  };
  dialect.delimiter = options.delimiter.value_or(dialect.delimiter);
  if (options.quote) dialect.quote = character(*options.quote);
  if (options.escape) dialect.escape = character(*options.escape);
  if (dialect.escape == dialect.quote) dialect.escape.reset();  // that is doubling
  dialect.escapes_line_ends = !rules.hive_text;
  if (dialect.escape == '\\') dialect.null_text = "\\N";
  if (dialect.escape == '\\' || rules.hive_text)
    dialect.escaped_letters = rules.hive_text ? "nr" : "nrt";
  dialect.null_text = options.null_text.value_or(dialect.null_text);

  const std::string specials = {dialect.quote.value_or('\n'), dialect.escape.value_or('\n'), '\r',
                                '\n'};
  if (dialect.delimiter.empty() || dialect.delimiter.find_first_of(specials) != std::string::npos ||
      dialect.quote == ' ' || dialect.escape == ' ') {
    throw Error(ErrorKind::kUsage, "usage.dialect",
                "the delimiter, the quote, the escape and line ends must all differ")
        .With("delimiter", Excerpt(dialect.delimiter))
        .Hint("correct --delimiter, --quote or --escape");
  }
  return dialect;
}

}  // namespace beehaul::text
