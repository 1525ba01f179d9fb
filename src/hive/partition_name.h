#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hive/table.h"

namespace beehaul::hive {

// Partition keys with their values, in the table's order; nothing for NULL.
using PartitionSpec = std::vector<std::pair<std::string, std::optional<std::string>>>;

// What Hive puts for NULL and for the empty string, unless Catalog::NullPartitionName() differs.
inline constexpr std::string_view kDefaultPartition = "__HIVE_DEFAULT_PARTITION__";

// Pairs the first keys with `values`.
PartitionSpec SpecOf(const std::vector<TableColumn>& keys,
                     const std::vector<std::optional<std::string>>& values);

// The partition's name, which is also its usual folder below the table: "dt=2026-03-01/r=a%2Fb".
std::string PartitionName(const PartitionSpec& spec,
                          std::string_view null_name = kDefaultPartition);
// The reverse; nothing if a part of `name` is not KEY=VALUE.
std::optional<PartitionSpec> ParsePartitionName(std::string_view name,
                                                std::string_view null_name = kDefaultPartition);

}  // namespace beehaul::hive
