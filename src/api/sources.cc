#include "api/sources.h"

#include <utility>

#include "base/strings.h"
#include "beehaul/error.h"
#include "source/file/text_source.h"

namespace beehaul {

std::unique_ptr<Source> OpenSource(const SourceOptions& options, Session& session) {
  InputListing listing = ListInputs(options.places, session.file_systems());
  return text::OpenTextSource(Join(options.places, " "), std::move(listing), options.text,
                              options.format == SourceFormat::kHiveText, session.runtime());
}

std::unique_ptr<Source> OpenHiveTextFiles(std::vector<InputFile> files, const Schema& columns,
                                          const HiveTextFormat& format, Session& session) {
  if (format.footer_lines > 0) {
    throw Error(ErrorKind::kUsage, "hive.footer_lines",
                "a text table with skip.footer.line.count cannot be read")
        .Hint("copy it to an ORC table with a query first");
  }
  const delimited::Dialect dialect{.delimiter = {format.delimiter},
                                   .quote = {},
                                   .escape = format.escape,
                                   .escaped_letters = format.escapes_line_breaks ? "nr" : "",
                                   .null_text = format.null_text};
  return text::OpenTableSource(std::move(files), columns, dialect, format.header_lines,
                               session.runtime());
}

}  // namespace beehaul
