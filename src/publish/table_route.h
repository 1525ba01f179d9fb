#pragma once

#include <string>
#include <vector>

#include "publish/table_plan.h"

namespace beehaul::publish {

// How this user's files can reach `parts`, given what the kind of table requires. Throws a usage
// Error if the options cannot be honoured that way.
Handover ChooseRoute(const TableSites& sites, const std::vector<TablePart>& parts,
                     const TargetOptions& options, Handover required);

std::string RouteName(const TableSites& sites, const TargetOptions& options, Handover handover);

}  // namespace beehaul::publish
