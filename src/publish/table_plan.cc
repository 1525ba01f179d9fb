#include "publish/table_plan.h"

#include <algorithm>

#include "base/unless.h"
#include "hive/statements.h"
#include "publish/folders.h"
#include "publish/table_rules.h"

namespace beehaul::publish {
namespace {

// For a folder that only Hive may list.
bool HiveFindsRows(const TableSites& sites, const Schema& keys, const TablePart& part) {
  std::string query = "SELECT 1 FROM " + hive::QuoteName(sites.access().name);
  const char* joint = " WHERE ";
  for (const auto& [key, value] : SpecFor(keys, part.values)) {
    query += std::exchange(joint, " AND ") + hive::QuoteName(key) +
             (value ? " = " + hive::QuoteText(*value) : " IS NULL");
  }
  return !sites.access().client->Query(query + " LIMIT 1").empty();
}

bool HasStatistics(const TableSites& sites, const TablePart& part) {
  // Asking about a partition costs as much as clearing it.
  return part.exists &&
         (!part.values.empty() || sites.table()->properties.contains("COLUMN_STATS_ACCURATE"));
}

}  // namespace

std::vector<PartitionValues> PartitionsOf(const FilesByPartition& groups) {
  std::vector<PartitionValues> values;
  for (const auto& group : groups) values.push_back(group.first);
  return values;
}

std::vector<TablePart> FindParts(const TableSites& sites, const Schema& keys,
                                 const std::vector<PartitionValues>& values) {
  const std::optional<hive::Table>& table = sites.table();
  if (values.empty()) return {};
  if (keys.fields.empty()) return {{.folder = sites.folder(), .exists = table.has_value()}};

  hive::Catalog catalog(*sites.access().client);
  std::vector<TablePart> parts;
  std::vector<std::string> names;
  for (const PartitionValues& one : values) {
    names.push_back(hive::PartitionName(SpecFor(keys, one), catalog.NullPartitionName()));
    parts.push_back(
        {one, names.back(), {sites.folder().file_system, sites.folder().path / names.back()}});
  }
  if (!table) return parts;
  std::map<std::string, std::string> locations;
  for (const hive::Partition& partition : catalog.FindPartitions(*table, names)) {
    RequireTableFormat(*table, partition);
    locations[partition.name] = partition.storage.location;
  }
  for (TablePart& part : parts) {
    const auto found = locations.find(part.name);
    part.exists = found != locations.end();
    if (part.exists) part.folder = sites.access().file_systems->Locate(found->second);
  }
  return parts;
}

std::vector<FileStatus> ReplacedIn(const TablePart& part, std::vector<FileStatus> entries,
                                   const TargetOptions& options) {
  if (entries.empty() || options.mode == WriteMode::kOverwrite) return entries;
  if (!part.exists && !part.values.empty()) {
    throw Error(ErrorKind::kUsage, "publish.stray_files",
                "the folder of a partition that Hive does not have already holds files")
        .With("found in", part.folder.Spell())
        .Hint("replace them with --mode overwrite, or keep them by adding the partition first");
  }
  if (options.mode == WriteMode::kNew) throw HoldsData(part.folder.Spell());
  return {};
}

Plan PlanTable(const TableSites& sites, const Layout& layout, const TargetOptions& options,
               Handover handover, FilesByPartition groups) {
  const std::vector<TablePart> parts =
      FindParts(sites, layout.partition_keys, PartitionsOf(groups));
  const bool transactional = sites.table() && sites.table()->IsTransactional();
  Plan plan{.changes = std::vector<FolderChange>(parts.size()),
            .table = {.table = sites.access().name.Spell(),
                      .layout = layout,
                      .create = !sites.table(),
                      .transactional = transactional}};
  std::vector<char> listed(parts.size(), 0);
  InParallel(parts.size(), [&](size_t i) {
    // A transactional table's folders say nothing of its rows.
    if (transactional) return;
    const auto list = [&] {
      const Location& folder = parts[i].folder;
      plan.changes[i].replaces =
          ReplacedIn(parts[i], VisibleEntries(*folder.file_system, folder.path), options);
      listed[i] = 1;
    };
    handover == Handover::kNone ? list() : static_cast<void>(Unless(kFsPermission, list));
  });

  const Path relocation = sites.NewRelocation();
  for (size_t i = 0; i < parts.size(); ++i) {
    const TablePart& part = parts[i];
    if (listed[i] == 0 && part.exists && options.mode == WriteMode::kNew &&
        HiveFindsRows(sites, layout.partition_keys, part)) {
      throw HoldsData(part.folder.Spell());
    }
    FolderChange& change = plan.changes[i];
    change.folder = part.folder.path;
    change.files = std::move(groups.at(part.values));
    change.hive = {.partition = part.values,
                   .stale_statistics = handover == Handover::kNone && HasStatistics(sites, part),
                   .new_partition = !part.exists && !part.values.empty(),
                   .handover = handover};
    // LOAD DATA refuses an empty folder.
    if (handover != Handover::kNone && change.files.empty())
      change.hive.handover = Handover::kInsert;
    if (options.relocate && part.exists) {
      change.hive.relocated_from = change.folder;
      change.folder = part.name.empty() ? relocation : relocation / part.name;
    }
  }
  if (handover != Handover::kNone && options.mode != WriteMode::kOverwrite) {
    std::erase_if(plan.changes, [](const FolderChange& change) { return change.files.empty(); });
  }
  return plan;
}

}  // namespace beehaul::publish
