#pragma once

#include <vector>

#include "hive/client.h"
#include "hive/wire/messages_types.h"

namespace beehaul::hive {

std::vector<ResultColumn> DecodeColumns(const wire::ResultSchema& schema);

// Throws kBadReply unless every row is as wide as `columns`.
std::vector<Row> DecodeRows(wire::RowSet&& set, const std::vector<ResultColumn>& columns);

}  // namespace beehaul::hive
