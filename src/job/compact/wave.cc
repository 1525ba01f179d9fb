#include "job/compact/wave.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "job/compact/merge_task.h"
#include "job/compact/planner.h"
#include "publish/publisher.h"

namespace beehaul::compact {
namespace {

// Tasks this small spend their time waiting, so several share the memory. A larger one has it all,
// to build full stripes.
constexpr uint64_t kLightTaskBytes = uint64_t{2} << 20;
constexpr unsigned kLightTasksAtOnce = 8;

// What a folder's tasks made.
struct Harvest {
  publish::FolderChange change;
  uint64_t rows = 0;
  uint64_t bytes = 0;
  uint64_t stripes_copied = 0;
  bool out_of_time = false;
};

Harvest RunTasks(FolderWork& work, const Location& staging, uint64_t memory,
                 const Context& context) {
  Harvest harvest{{.folder = work.folder, .replaces = work.plan.empty_files}};
  for (const MergeTask& task : work.plan.tasks) {
    context.runtime.Tell(NoticeLevel::kDetail,
                         fmt::format("merging {} files of {}", task.inputs.size(), work.part.name));
    MergeResult result = RunMergeTask(task, staging, memory, context);
    for (const MergedFile& file : result.outputs) {
      // It has its inputs' rights already, which must not give way to the folder's.
      harvest.change.files.push_back({.staged = file.name,
                                      .extension = task.extension,
                                      .rights = AccessRights(),
                                      .bytes = file.bytes});
      harvest.rows += file.rows;
      harvest.bytes += file.bytes;
    }
    std::ranges::move(result.merged, std::back_inserter(harvest.change.replaces));
    std::ranges::move(result.skipped, std::back_inserter(work.part.skipped));
    harvest.stripes_copied += result.stripes_copied;
    harvest.out_of_time |= result.out_of_time;
  }
  return harvest;
}

std::vector<Harvest> RunAllTasks(std::vector<FolderWork>& wave, const Location& staging,
                                 const Context& context) {
  std::vector<size_t> light;
  std::vector<size_t> heavy;
  for (size_t i = 0; i < wave.size(); ++i) {
    uint64_t bytes = 0;
    for (const MergeTask& task : wave[i].plan.tasks) bytes += task.bytes();
    context.bytes_planned += bytes;
    (bytes <= kLightTaskBytes ? light : heavy).push_back(i);
  }
  std::vector<Harvest> harvests(wave.size());
  const auto run = [&](size_t i, uint64_t memory) {
    TryOnPart(wave[i].part, [&] { harvests[i] = RunTasks(wave[i], staging, memory, context); });
  };
  const uint64_t memory = context.runtime.memory();
  Workers(kLightTasksAtOnce).ForEach(light.size(), [&](size_t i) {
    run(light[i], memory / std::min<size_t>(light.size(), kLightTasksAtOnce));
  });
  for (const size_t i : heavy) run(i, memory);
  return harvests;
}

// The publisher looks too, but would undo the whole wave for one folder's sake.
void RequireInputsUnchanged(FileSystem& file_system, const publish::FolderChange& change) {
  const std::vector<FileStatus> now = publish::VisibleEntries(file_system, change.folder);
  for (const FileStatus& input : change.replaces) {
    const auto found = std::ranges::lower_bound(now, input.path, {}, &FileStatus::path);
    if (found == now.end() || !IsSameFile(*found, input)) {
      throw InputChangedError(file_system.Spell(input.path));
    }
  }
}

void EnterHarvest(const Harvest& harvest, CompactedPart& part) {
  if (harvest.change.replaces.empty()) {
    part.outcome = harvest.out_of_time ? CompactOutcome::kPostponed : CompactOutcome::kTidy;
    return;
  }
  part.outcome = CompactOutcome::kCompacted;
  part.route = kMergeRoute;
  part.files_after -= harvest.change.replaces.size() - harvest.change.files.size();
  part.bytes_after += harvest.bytes;
  for (const FileStatus& input : harvest.change.replaces) part.bytes_after -= input.length;
  part.rows = harvest.rows;
  part.stripes_copied = harvest.stripes_copied;
}

void MergeAndPublish(const publish::Site& site, std::vector<FolderWork>& wave,
                     const Context& context, Ledger& ledger) {
  publish::Publisher publisher(site, context.runtime);
  const std::vector<Harvest> harvests = RunAllTasks(wave, publisher.Stage(), context);
  context.calls.ForEach(wave.size(), [&](size_t i) {
    if (harvests[i].change.replaces.empty()) return;
    TryOnPart(wave[i].part,
              [&] { RequireInputsUnchanged(*site.root.file_system, harvests[i].change); });
  });

  std::vector<publish::FolderChange> changes;
  uint64_t rows = 0;
  for (size_t i = 0; i < wave.size(); ++i) {
    if (wave[i].part.error || harvests[i].change.replaces.empty()) continue;
    changes.push_back(harvests[i].change);
    rows += harvests[i].rows;
  }
  if (!changes.empty()) {
    publisher.Publish({.action = "compact", .rows_read = rows, .rows_written = rows},
                      [&] { return changes; });
  }
  for (size_t i = 0; i < wave.size(); ++i) {
    if (!wave[i].part.error) EnterHarvest(harvests[i], wave[i].part);
    if (harvests[i].out_of_time) ledger.NoteOutOfTime();
  }
}

}  // namespace

void RunWave(const publish::Site& site, std::vector<FolderWork>& wave, const Context& context,
             Ledger& ledger) {
  CompactedPart whole;
  if (TryOnPart(whole, [&] { MergeAndPublish(site, wave, context, ledger); })) return;
  for (FolderWork& work : wave) {
    work.part.outcome = CompactOutcome::kFailed;
    if (!work.part.error) work.part.error = whole.error;
  }
}

}  // namespace beehaul::compact
