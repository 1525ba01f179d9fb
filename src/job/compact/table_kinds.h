#pragma once

#include <optional>
#include <string>

#include "hive/table.h"
#include "job/compact/plan.h"

// What a table's description means for merging its files.
namespace beehaul::compact {

TextMargins MarginsOf(const hive::Table& table);

// Spark keeps the true schema and buckets of its own tables in properties that Hive ignores.
bool IsWrittenBySpark(const hive::Table& table);

// Why the files of a partition cannot be merged directly; empty if they can.
std::string WhyNotMergeable(const hive::Table& table, const hive::Storage& storage);

// For a partition that can be.
Contents ContentsOf(const hive::Table& table, const hive::Storage& storage);

}  // namespace beehaul::compact
