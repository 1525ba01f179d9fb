#pragma once

#include <optional>
#include <string>

#include "beehaul/error.h"
#include "publish/table_sites.h"

// A table's columns beside those of the staged files.
namespace beehaul::publish {

Layout LayoutOf(const hive::Table& table);
// With every name in lower case.
Layout AsHiveKeepsIt(Layout layout);

// The CREATE or ALTER that gives the table this layout; nothing if it has it. With `own_folder`, a
// new table is told its location.
std::optional<std::string> StatementToFit(const TableSites& sites, const Layout& layout,
                                          bool own_folder);

Error TableChanged(const TableSites& sites);

}  // namespace beehaul::publish
