#include "source/input_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/glob.h"
#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul {
namespace {

constexpr int kMaxFolderDepth = 32;

// What exporters and copying tools leave beside the data.
bool IsMarkerName(std::string_view name) {
  const std::string lower = Lowercase(name);
  return std::ranges::any_of(
      std::array{"*.ok", "*.done", "*.flg", "*.flag", "*.ready", "*.success", "*.crc", "*.md5",
                 "*.sha256", "*._copying_", "~$*", "thumbs.db", "desktop.ini"},
      [&](const char* pattern) { return MatchesGlob(pattern, lower); });
}

InputFile ChildOf(const InputFile& folder, FileStatus status) {
  const bool joined = folder.name.empty() || folder.name.ends_with('/') || folder.name.ends_with('\\');
  return {fmt::format("{}{}{}", folder.name, joined ? "" : "/", status.path.Name()),
          folder.file_system, std::move(status)};
}

class InputLister {
 public:
  explicit InputLister(FileSystems& file_systems) : file_systems_(file_systems) {}

  void AddPlace(const std::string& place) {
    if (place == "-") {
      if (seen_.insert(place).second) listing_.files.push_back({.name = "standard input"});
    } else if (const std::optional<InputFile> found = Find(place)) {
      if (!found->status.is_folder) seen_.erase(Identity(*found));  // named twice is asked for twice
      Add(*found, 0);
    } else if (!HasWildcard(place)) {
      throw Error(ErrorKind::kNotFound, kFsNotFound, "the input does not exist")
          .With("path", place)
          .Hint("check the spelling");
    } else if (!AddGlob(place)) {
      throw Error(ErrorKind::kNotFound, kFsNotFound, "no input matches the pattern")
          .With("pattern", place)
          .Hint("check the spelling");
    }
  }

  InputListing Take() { return std::move(listing_); }

 private:
  static std::string Identity(const InputFile& file) {
    return file.file_system->Spell(file.status.path);
  }

  std::optional<InputFile> Find(const std::string& place) {
    const Location location = file_systems_.Locate(place.empty() ? "." : place);
    std::optional<FileStatus> status = location.file_system->Stat(location.path);
    if (!status) return std::nullopt;
    return InputFile{place, location.file_system, std::move(*status)};
  }

  bool AddGlob(std::string place) {
    const size_t fixed = place.find_last_of("/\\", place.find_first_of("*?[")) + 1;
    const std::optional<InputFile> folder = Find(place.substr(0, fixed));
    place.erase(0, fixed);
    std::ranges::replace(place, '\\', '/');
    std::vector<std::string_view> patterns = SplitAt(place, '/');
    std::erase(patterns, "");
    return folder && AddMatches(*folder, patterns);
  }

  bool AddMatches(const InputFile& at, std::span<const std::string_view> patterns) {
    if (patterns.empty()) Add(at, 0);
    if (patterns.empty() || !at.status.is_folder) return patterns.empty();
    const std::string_view pattern = patterns[0];
    bool matched = false;
    for (FileStatus& status : at.file_system->List(at.status.path)) {
      const InputFile child = ChildOf(at, std::move(status));
      const std::string_view name = child.status.path.Name();
      if (!MatchesGlob(pattern, name)) continue;
      if ((IsHiddenName(name) && !IsHiddenName(pattern)) ||
          (IsMarkerName(name) && !IsMarkerName(pattern))) {
        listing_.passed_over.push_back(child.name);
      } else {
        matched |= AddMatches(child, patterns.subspan(1));
      }
    }
    return matched;
  }

  void Add(const InputFile& entry, int depth) {
    if (!entry.status.is_folder) {
      if (seen_.insert(Identity(entry)).second) listing_.files.push_back(entry);
      return;
    }
    if (depth == kMaxFolderDepth) {
      throw Error(ErrorKind::kUsage, "source.too_deep",
                  fmt::format("folders are nested more than {} deep", kMaxFolderDepth))
          .With("path", entry.name)
          .Hint("look for a link that leads back to its own folder");
    }
    for (FileStatus& status : entry.file_system->List(entry.status.path)) {
      const InputFile child = ChildOf(entry, std::move(status));
      const std::string_view name = child.status.path.Name();
      if (IsHiddenName(name) || IsMarkerName(name)) {
        listing_.passed_over.push_back(child.name);
      } else {
        Add(child, depth + 1);
      }
    }
  }

  FileSystems& file_systems_;
  InputListing listing_;
  std::set<std::string> seen_;
};

}  // namespace

bool InputFile::IsRemote() const {
  return file_system && file_system->Spell(status.path).starts_with("hdfs:");
}

InputListing ListInputs(const std::vector<std::string>& places, FileSystems& file_systems) {
  InputLister lister(file_systems);
  for (const std::string& place : places) lister.AddPlace(place);
  return lister.Take();
}

std::string FingerprintOf(const std::vector<InputFile>& files) {
  std::string facts;
  for (const InputFile& file : files) {
    if (file.IsPipe()) return {};
    facts += fmt::format("{}\n{} {}\n", file.file_system->Spell(file.status.path),
                         file.status.length, file.status.modified_ms);
  }
  const XXH128_hash_t hash = XXH3_128bits(facts.data(), facts.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace beehaul
