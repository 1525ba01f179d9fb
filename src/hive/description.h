#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hive/client.h"
#include "hive/table.h"

// Reads what servers print about a table. A partition is described in the same way, and gives its
// own storage and properties. The name is left for the caller to fill in.
namespace beehaul::hive {

// Hive's DESCRIBE EXTENDED under hive.ddl.output.format=json, which is exact. Nothing if it is not.
std::optional<Table> ParseJsonDescription(std::string_view text);

// DESCRIBE FORMATTED, in Hive's layout or Spark's. Hive pads property values, so they lose their
// trailing spaces. Throws a usage Error if the rows describe nothing.
Table ParseFormattedDescription(const std::vector<Row>& rows);

// Replaces the values of `properties` by the exact ones in Hive's SHOW CREATE TABLE.
void RestoreExactValues(const std::vector<Row>& create_table, Properties& properties);

// From any spelling: "EXTERNAL_TABLE", "MANAGED", "VIRTUAL_VIEW".
TableKind ParseTableKind(std::string_view text);

}  // namespace beehaul::hive
