#pragma once

#include <string>
#include <vector>

#include "beehaul/cluster.h"
#include "beehaul/control.h"
#include "beehaul/receipt.h"

namespace beehaul {

struct HistorySpec {
  std::string target;
  ClusterOptions cluster;
};

struct HistoryReport {
  std::string target;
  std::vector<Receipt> runs;  ///< oldest first
};

/// The runs that were published to a file, folder or table.
HistoryReport History(const HistorySpec& spec, const Control& control = {});

}  // namespace beehaul
