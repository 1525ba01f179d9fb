#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/runtime.h"
#include "beehaul/schema.h"
#include "beehaul/text_options.h"
#include "format/delimited/dialect.h"
#include "source/input_files.h"
#include "source/source.h"

namespace beehaul::text {

// Delimited files as people save them, or with `hive_text` as Hive writes them by default.
std::unique_ptr<Source> OpenTextSource(std::string name, InputListing listing,
                                       const TextOptions& options, bool hive_text, Runtime& runtime);

// The files of a Hive text table, read as its columns, with nothing detected.
std::unique_ptr<Source> OpenTableSource(std::vector<InputFile> files, const Schema& columns,
                                        const delimited::Dialect& dialect, uint64_t header_lines,
                                        Runtime& runtime);

}  // namespace beehaul::text
