#include "publish/history.h"

#include <fmt/core.h>

#include "base/percent_encoding.h"
#include "base/strings.h"
#include "publish/folders.h"
#include "publish/journal.h"

namespace beehaul::publish {
namespace {

constexpr size_t kLongestHistoryName = 255;

Path HistoryFolder(const Site& site) { return site.Ledger() / "history"; }

// Capitals too, since some file systems ignore case.
std::string HistoryNamePart(std::string_view text) {
  return PercentEncode(text, [](unsigned char byte) {
    return IsReservedInUrl(byte) || (byte >= 'A' && byte <= 'Z');
  });
}

}  // namespace

Path HistoryFile(const Site& site, const Receipt& receipt) {
  if (receipt.run_id.empty()) return HistoryFolder(site) / (receipt.run + ".jsonl");
  const std::string name =
      fmt::format("id={}={}.jsonl", HistoryNamePart(receipt.run_id), HistoryNamePart(receipt.file));
  if (name.size() > kLongestHistoryName) {
    throw Error(ErrorKind::kUsage, "publish.long_run_id", "the run id is too long to be recorded")
        .With("run-id", Excerpt(receipt.run_id))
        .Hint("choose one of up to 80 bytes, counting the name of a target that is one file");
  }
  return HistoryFolder(site) / name;
}

std::optional<Receipt> FindRunId(const Site& site, const Receipt& wanted) {
  if (wanted.run_id.empty()) return std::nullopt;
  const std::optional<FileStatus> file = site.files().Stat(HistoryFile(site, wanted));
  if (!file) return std::nullopt;
  Receipt earlier = ReadReceipt(site, *file);
  const bool other_input = !earlier.source_fingerprint.empty() &&
                           !wanted.source_fingerprint.empty() &&
                           earlier.source_fingerprint != wanted.source_fingerprint;
  if (other_input || earlier.partition != wanted.partition) {
    throw Error(ErrorKind::kData, "publish.run_id_reused",
                other_input ? "this run id was published before, with other input"
                            : "this run id was published before, to another partition")
        .With("run-id", wanted.run_id)
        .With("published", fmt::format("{} by {}", earlier.time, earlier.user))
        .With("from", earlier.source)
        .Hint("give a new delivery a new --run-id");
  }
  return earlier;
}

std::vector<FileStatus> ListHistory(const Site& site) {
  return ListIfThere(site.files(), HistoryFolder(site));
}

std::vector<Receipt> ReadHistory(const Site& site) {
  const std::vector<FileStatus> files = ListHistory(site);
  std::vector<Receipt> receipts(files.size());
  InParallel(files.size(), [&](size_t i) { receipts[i] = ReadReceipt(site, files[i]); });
  return receipts;
}

}  // namespace beehaul::publish
