#pragma once

#include <functional>
#include <string>
#include <vector>

#include "beehaul/cluster.h"
#include "beehaul/control.h"

namespace beehaul {

struct DoctorCheck {
  enum class Outcome { kPassed, kSkipped, kFailed };

  /// In order: configuration, dns, clock, kdc, keytab, namenodes, datanode, hive, round-trip.
  std::string name;
  Outcome outcome = Outcome::kPassed;
  std::string detail;  ///< what was found, or why the check does not apply
};

struct DoctorSpec {
  ClusterOptions cluster;
  /// Also load awkward values of every type into a scratch table, and read them back through Hive.
  bool round_trip = false;
  /// Skip the checks that write.
  bool dry_run = false;
  /// Called as each check ends.
  std::function<void(const DoctorCheck&)> on_check;
};

struct DoctorReport {
  std::vector<DoctorCheck> checks;
};

/// Tries each step on the way to the cluster, and throws the Error of the first that fails. It
/// removes the file and the table that it makes.
DoctorReport Doctor(const DoctorSpec& spec, const Control& control = {});

}  // namespace beehaul
