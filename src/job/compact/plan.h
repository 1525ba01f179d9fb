#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "beehaul/compact.h"
#include "format/orc/file_writer.h"
#include "fs/file_system.h"
#include "job/compact/text_rows.h"

namespace beehaul::compact {

// What the files of a folder are known to be.
struct Contents {
  bool in_table = false;  // every visible file is data, whatever its name
  // Set for a text table, and for a folder whose text files the user has described.
  std::optional<TextMargins> text;
};

struct OrcMerge {
  Schema schema;
  OrcOptions options;
  orc::Provenance provenance;
};

struct TextMerge {
  TextMargins margins;
  bool gzip = false;
};

struct MergeInput {
  FileStatus file;
  bool copy_stripes = false;
  // Only saves a second fetch: without it the task opens the file.
  std::shared_ptr<const RandomInput> bytes;
};

// Files that may share an output. They become as many files as the target size asks for, and all
// but the last of those are too large to be merged again.
struct MergeTask {
  std::vector<MergeInput> inputs;
  std::variant<OrcMerge, TextMerge> format;
  AccessRights rights;
  std::string extension;  // of the outputs, with its dot; may be empty

  uint64_t bytes() const;
};

struct FolderPlan {
  std::vector<MergeTask> tasks;
  std::vector<FileStatus> empty_files;  // hold no rows, so they are just retired
  std::vector<SkippedFile> skipped;

  bool has_work() const { return !tasks.empty() || !empty_files.empty(); }
};

inline bool IsSmall(uint64_t length, const CompactOptions& options) {
  return length < options.target_size / 2;
}

}  // namespace beehaul::compact
