#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "api/session.h"
#include "source/source.h"

namespace beehaul {

// The rows of an ORC or text table, read from its files, with the partition keys as last columns.
// The files are listed before this returns. Throws a usage Error for a table whose rows are not
// simply those of its files.
//
// `wanted` names keys and values; partitions with other values may be left out.
std::unique_ptr<Source> OpenHiveTable(
    const std::string& place, Session& session,
    const std::vector<std::pair<std::string, std::string>>& wanted = {});

}  // namespace beehaul
