#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "beehaul/orc_options.h"
#include "beehaul/schema.h"
#include "fs/file_system.h"

namespace beehaul {

// How a Hive text table (LazySimpleSerDe) spells its rows.
struct HiveTextFormat {
  char delimiter = '\x01';
  std::optional<char> escape;
  bool escapes_line_breaks = false;  // serialization.escape.crlf
  std::string null_text = "\\N";
  int header_lines = 0;
  int footer_lines = 0;

  bool operator==(const HiveTextFormat& other) const = default;
};

using FileFormat = std::variant<OrcOptions, HiveTextFormat>;

// The shape of a target's rows.
struct Layout {
  Schema columns;         // stored in the files
  Schema partition_keys;  // stored in folder names

  bool operator==(const Layout& other) const = default;
};

// Where and how tasks write files that no reader sees yet.
struct Staging {
  Location folder;  // exists
  FileFormat format;
  bool one_file = false;  // the target is a file, so output is never rolled
};

// One for each partition key, as Hive prints the value; nothing for NULL.
using PartitionValues = std::vector<std::optional<std::string>>;

// A complete, durable file directly in the staging folder.
struct StagedFile {
  std::string name;
  PartitionValues partition;
  uint64_t rows = 0;
  uint64_t bytes = 0;
};

}  // namespace beehaul
