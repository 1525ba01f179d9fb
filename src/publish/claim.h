#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <thread>

#include "publish/site.h"

// A claim is a folder that a living run owns. Its name tells the process, and its time the run's
// last sign of life.
namespace beehaul::publish {

// Unguessable.
std::string NewClaimName();
// For a folder that its owner gives up, so that nobody waits for it.
std::string OrphanClaimName();
bool IsClaimName(std::string_view name);

// Shows a sign of life.
void Touch(FileSystem& files, const Path& claim);

// The status of a folder made just now: it tells the file system's time, and who we are there.
FileStatus Probe(const Site& site);

// Touches a claim for as long as it lives.
class Pulse {
 public:
  Pulse(const Site& site, Path claim);

 private:
  std::jthread thread_;
};

// Judges claims by the file system's clock, which need not agree with this machine's.
class Coroner {
 public:
  explicit Coroner(const Site& site) : site_(site) {}

  bool IsDead(const FileStatus& claim, std::chrono::milliseconds silence);
  std::chrono::milliseconds AgeOf(const FileStatus& entry);

 private:
  const Site& site_;
  std::optional<int64_t> probed_ms_;
  std::chrono::steady_clock::time_point probed_at_;
};

}  // namespace beehaul::publish
