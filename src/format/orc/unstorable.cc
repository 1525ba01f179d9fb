#include "format/orc/unstorable.h"

#include <algorithm>

#include "format/orc/write/timestamps.h"

namespace beehaul::orc {

std::vector<size_t> UnstorableRows(const Type& type, const Column& column) {
  std::vector<size_t> rows;
  if (type.kind == TypeKind::kTimestamp) {
    for (size_t row = 0; row < column.size; ++row) {
      // Its stored second would be 0, and readers take a second off negative ones only.
      if (column.integers[row] == -1 && IsStoredRoundedUp(-1, column.nanos[row])) {
        rows.push_back(row);
      }
    }
    return rows;
  }
  const bool repeated = type.kind == TypeKind::kList || type.kind == TypeKind::kMap;
  for (size_t i = 0; i < type.children.size(); ++i) {
    for (size_t row : UnstorableRows(type.children[i].type, column.children[i])) {
      if (repeated) {
        const int64_t* after = std::ranges::upper_bound(column.offsets, static_cast<int64_t>(row));
        row = after - column.offsets.begin() - 1;
      }
      rows.push_back(row);
    }
  }
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

}  // namespace beehaul::orc
