#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "hive/partition_name.h"
#include "publish/folders.h"
#include "publish/foreign_folders.h"
#include "publish/marks.h"
#include "publish/path_destinations.h"
#include "publish/request.h"
#include "publish/table_rules.h"

namespace beehaul::publish {
namespace {

class FolderDestination final : public Destination {
 public:
  FolderDestination(Site site, TargetOptions options, OrcOptions orc, Runtime& runtime)
      : options_(std::move(options)), orc_(std::move(orc)), publisher_(std::move(site), runtime) {
    RefuseTableOptions(options_);
    const std::optional<FileStatus> root = files().Stat(this->site().root.path);
    if (root && !root->is_folder) {
      throw Error(ErrorKind::kUsage, "publish.is_file", "the target is a file, not a folder")
          .With("path", this->site().name)
          .Hint("name a folder, or a file that ends in .orc");
    }
  }

  std::optional<Layout> ExistingLayout() override { return std::nullopt; }

  Publication Preview(const Layout& layout) override {
    if (auto earlier = EarlierRun(site(), ReceiptFor(options_, {}))) return *earlier;
    return {.target = site().name,
            .route = "rename",
            .run_id = options_.run_id,
            .files_retired = CheckAhead(layout.partition_keys)};
  }

  std::optional<Publication> FindEarlierRun(const std::string& source_fingerprint) override {
    publisher_.SettleEarlierRuns();
    return EarlierRun(site(), ReceiptFor(options_, {.source_fingerprint = source_fingerprint}));
  }

  std::optional<std::string> LastMark() override { return ResumeFromMark({site()}, options_); }

  Staging Stage(const Layout& layout) override {
    keys_ = layout.partition_keys;
    CheckAhead(keys_);
    return {.folder = publisher_.Stage(), .format = orc_};
  }

  Publication Publish(const Delivery& delivery) override {
    return PublicationOf(site().name, publisher_.Publish(ReceiptFor(options_, delivery), [&] {
      RequireMarkUnmoved({site()}, options_, delivery);
      std::vector<FolderChange> changes;
      for (auto& [values, group] : GroupFiles(delivery, options_, keys_, ".orc")) {
        changes.push_back({.folder = FolderOf(keys_, values), .files = std::move(group)});
      }
      InParallel(changes.size(), [&](size_t i) {
        changes[i].replaces =
            Replaced(changes[i].folder, VisibleEntries(files(), changes[i].folder));
      });
      return changes;
    }));
  }

 private:
  const Site& site() const { return publisher_.site(); }
  FileSystem& files() const { return site().files(); }

  Path FolderOf(const Schema& keys, const PartitionValues& values) const {
    if (values.empty()) return site().root.path;
    return site().root.path / hive::PartitionName(SpecFor(keys, values));
  }

  // Refuses before the rows are read what would be refused after. Gives the files to be retired.
  uint64_t CheckAhead(const Schema& keys) const {
    const std::vector<FileStatus> top = ListIfThere(files(), site().root.path);
    RefuseForeignFolder(files(), top);
    for (const FileStatus& entry : DataEntries(top)) {
      const std::string_view name = entry.path.Name();
      const bool fits = keys.fields.empty()
                            ? !entry.is_folder || name.find('=') == std::string_view::npos
                            : name.starts_with(Lowercase(keys.fields[0].name) + "=");
      if (fits) continue;
      throw Error(ErrorKind::kUsage, "publish.other_partitioning",
                  "the folder is not partitioned the way this load is")
          .With("found", files().Spell(entry.path))
          .Hint("give the same --partition keys as before, or choose another folder");
    }
    const std::optional<PartitionValues> fixed = FixedPartition(options_, keys);
    if (!fixed) return 0;
    const Path folder = FolderOf(keys, *fixed);
    return Replaced(folder, DataEntries(fixed->empty() ? top : ListIfThere(files(), folder)))
        .size();
  }

  std::vector<FileStatus> Replaced(const Path& folder, std::vector<FileStatus> entries) const {
    if (options_.mode == WriteMode::kAppend || entries.empty()) return {};
    if (options_.mode == WriteMode::kNew) throw HoldsData(files().Spell(folder));
    // One slip of the path must not cost a whole tree.
    const auto subfolder = std::ranges::find_if(entries, &FileStatus::is_folder);
    if (subfolder != entries.end()) {
      throw Error(ErrorKind::kUsage, "publish.has_subfolders",
                  "a folder that holds other folders is not overwritten")
          .With("found", files().Spell(subfolder->path))
          .Hint("name the folder that holds the files, or remove the subfolders first");
    }
    return entries;
  }

  TargetOptions options_;
  const OrcOptions orc_;
  Publisher publisher_;
  Schema keys_;
};

}  // namespace

std::unique_ptr<Destination> OpenFolder(Site site, TargetOptions options, const OrcOptions& orc,
                                        Runtime& runtime) {
  return std::make_unique<FolderDestination>(std::move(site), std::move(options), orc, runtime);
}

}  // namespace beehaul::publish
