#include "publish/claim.h"

#include <fmt/core.h>

#include <charconv>
#include <condition_variable>
#include <mutex>

#include "base/os/liveness.h"
#include "base/os/process.h"
#include "base/percent_encoding.h"
#include "base/strings.h"
#include "publish/folders.h"

namespace beehaul::publish {
namespace {

// "run-RANDOM-PROCESS-HOST", or "run-RANDOM" for an orphan.
constexpr std::string_view kClaimPrefix = "run-";
constexpr size_t kClaimDigits = 20;
constexpr size_t kOrphanLength = kClaimPrefix.size() + kClaimDigits;

std::string ClaimHostSuffix() { return "-" + PercentEncode(os::HostName().substr(0, 64)); }

bool OwnerIsGone(std::string_view name) {
  if (name.size() <= kOrphanLength) return true;
  uint64_t process = 0;
  const char* end = name.data() + name.size();
  const char* host = std::from_chars(name.data() + kOrphanLength + 1, end, process).ptr;
  return std::string_view(host, end) == ClaimHostSuffix() && os::ProcessIsGone(process);
}

}  // namespace

std::string OrphanClaimName() { return std::string(kClaimPrefix) + RandomHex(kClaimDigits); }

std::string NewClaimName() {
  return fmt::format("{}-{}{}", OrphanClaimName(), os::ProcessId(), ClaimHostSuffix());
}

bool IsClaimName(std::string_view name) {
  return name.starts_with(kClaimPrefix) && name.size() >= kOrphanLength;
}

void Touch(FileSystem& files, const Path& claim) {
  Mark(files, claim / "pulse");
  files.Remove(claim / "pulse", false);
}

FileStatus Probe(const Site& site) {
  while (true) {
    const Path probe = site.Ledger() / NewClaimName();
    MakeLedgerFolder(site, probe);
    const std::optional<FileStatus> status = site.files().Stat(probe);
    site.files().Remove(probe, false);
    if (status) return *status;
  }
}

Pulse::Pulse(const Site& site, Path claim)
    : thread_([files = site.root.file_system, claim = std::move(claim),
               interval = site.timing.pulse](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any stopped;
        while (!stopped.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
          try {
            Touch(*files, claim);
          } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
            // The next one may get through, and a run whose claim is gone fails at its next step.
          }
        }
      }) {}

bool Coroner::IsDead(const FileStatus& claim, std::chrono::milliseconds silence) {
  return OwnerIsGone(claim.path.Name()) || AgeOf(claim) >= silence;
}

std::chrono::milliseconds Coroner::AgeOf(const FileStatus& entry) {
  if (!probed_ms_) {
    probed_ms_ = Probe(site_).modified_ms;
    probed_at_ = std::chrono::steady_clock::now();
  }
  const auto since = std::chrono::steady_clock::now() - probed_at_;
  const auto age = std::chrono::milliseconds(*probed_ms_ - entry.modified_ms) +
                   std::chrono::duration_cast<std::chrono::milliseconds>(since);
  return std::max(age, std::chrono::milliseconds(0));
}

}  // namespace beehaul::publish
