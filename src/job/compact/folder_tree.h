#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "beehaul/error.h"
#include "fs/file_system.h"

namespace beehaul::compact {

// The visible entries directly in one folder, in name order.
struct Listing {
  std::vector<FileStatus> files;
  std::vector<FileStatus> folders;
  // Set when something other than the listing says which files hold the rows: "Delta Lake".
  std::optional<std::string> foreign_format;
  bool transactional = false;  // some of the folders are Hive's bases or deltas
};

struct WriteIds {
  bool is_base = false;
  uint64_t last = 0;
};

// Reads "base_0000007", "delta_0000008_0000009_0000" and the like.
std::optional<WriteIds> ParseTransactionFolder(std::string_view name);

// A folder that does not exist has no entries, which is how Hive takes it.
Listing ListFolder(const Location& folder);

// The visible files in and below `folder`.
std::vector<FileStatus> FilesBelow(const Location& folder);

// Throws one of the errors below if `folder` is such a table or lies inside one.
void RequirePlainFormat(const Location& folder);

Error ForeignFormatError(const std::string& place, const std::string& format);
Error TransactionalFolderError(const std::string& place);

}  // namespace beehaul::compact
