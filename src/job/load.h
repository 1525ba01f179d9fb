#pragma once

#include <functional>

#include "base/runtime.h"
#include "beehaul/load.h"
#include "column/digest.h"
#include "publish/destination.h"
#include "source/source.h"

namespace beehaul {

// The back ends that one load runs on.
struct LoadParts {
  Source& source;
  Destination& destination;
  FileSystems& file_systems;
  const Runtime& runtime;
  // Reads staged files back, for LoadSpec::verify.
  std::function<RowDigest(const Staging&, const Schema&, const std::vector<StagedFile>&)> digest;
};

// Plans, runs the tasks, checks their results and publishes them.
LoadReport RunLoad(const LoadSpec& spec, const LoadParts& parts);

}  // namespace beehaul
