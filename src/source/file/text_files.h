#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/runtime.h"
#include "source/file/file_layout.h"
#include "source/file/pieces.h"
#include "source/file/pipe.h"
#include "source/input_files.h"

namespace beehaul::text {

struct OpenedFile {
  std::shared_ptr<const FileLayout> layout;
  std::vector<std::string> field_names;
  std::vector<size_t> field_of_column;  // empty for a file with nothing in it
  std::unique_ptr<PieceCutter> cutter;
};

// The files of one source. The first that holds anything says what the columns are; the others may
// have them in another order or dialect.
class TextFiles {
 public:
  TextFiles(std::vector<InputFile> files, TextRules rules, Runtime& runtime);

  const std::vector<InputFile>& files() const { return files_; }
  const TextRules& rules() const { return rules_; }
  void Expect(std::vector<std::string> names) { rules_.expected_names = std::move(names); }

  // Reads the first file's start, once. Has no columns if no file has.
  const FileLayout& FirstLayout();
  // Valid after FirstLayout().
  const std::vector<std::string>& column_names() const { return column_names_; }

  // Safe from many threads, after FirstLayout(). A pipe can be opened again only after `keep`.
  OpenedFile Open(size_t index, bool keep);

  std::string HeaderBytes(const std::string& name);

 private:
  TextInput OpenInput(size_t index, bool keep);
  std::vector<std::string> NamesOf(const FileLayout& layout) const;
  std::vector<size_t> MatchColumns(const FileLayout& layout,
                                   const std::vector<std::string>& names) const;

  std::vector<InputFile> files_;
  TextRules rules_;
  Runtime& runtime_;
  std::vector<std::unique_ptr<Pipe>> pipes_;
  std::optional<FileLayout> first_layout_;
  size_t first_index_ = 0;
  TextRules later_rules_;
  std::vector<std::string> column_names_;
  std::mutex mutex_;
  std::map<std::string, std::string> other_headers_;  // those that differ from the first
};

}  // namespace beehaul::text
