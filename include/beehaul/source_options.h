#pragma once

#include <optional>
#include <string>
#include <vector>

#include "beehaul/database_options.h"
#include "beehaul/text_options.h"

namespace beehaul {

enum class SourceFormat { kCsv, kDel, kHiveText, kOrc };

/// Where rows come from.
struct SourceOptions {
  /// Files, folders and globs, local or on HDFS; "-" for standard input; or one "hive:db.table".
  std::vector<std::string> places;
  /// Unset: ORC for files that are ORC, Db2's DEL for *.del, otherwise CSV in whichever dialect is
  /// found.
  std::optional<SourceFormat> format;
  TextOptions text;
  DatabaseOptions database;
};

}  // namespace beehaul
