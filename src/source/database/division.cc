#include "source/database/division.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "beehaul/error.h"
#include "source/database/key_ranges.h"

namespace beehaul::database {
namespace {

// Many more ranges than connections, so that one that is quickly done takes on another.
constexpr size_t kRangesPerConnection = 16;
// A column that the user names may have no index, and then each range costs a scan.
constexpr size_t kScansPerConnection = 2;
constexpr Int128 kLeastSpanUnasked = 20'000;

// How many results the rows must come in for a driver that holds each whole in memory.
size_t ResultsThatFit(Connection& connection, const Selection& selection) {
  constexpr uint64_t kResultBytes = uint64_t{64} << 20;
  if (!connection.BuffersResults()) return 1;
  std::vector<std::string> sizes{std::to_string(32 + (8 * selection.columns().size()))};
  for (const ResultColumn& column : selection.columns()) {
    if (StorageOf(column.type) != Storage::kText) continue;
    sizes.push_back(
        fmt::format("COALESCE(OCTET_LENGTH({}), 0)", connection.QuoteName(column.name)));
  }
  const TextRows total = connection.Query(selection.Select("SUM(" + Join(sizes, " + ") + ")"));
  return (std::stoull(total.at(0).at(0).value_or("0")) / kResultBytes) + 1;
}

const ResultColumn* ChosenKey(const Selection& selection, const DatabaseOptions& options) {
  if (options.split_by.empty()) return nullptr;
  const ResultColumn& key = selection.Find(options.split_by, "--split-by");
  if (HoldsWholeNumbers(key.type)) return &key;
  throw Error(
      ErrorKind::kUsage, "database.split_type",
      fmt::format("--split-by needs whole numbers, but {} is {}", key.name, key.type.ToString()));
}

}  // namespace

std::vector<std::string> Divide(Connection& connection, const Selection& selection,
                                const DatabaseOptions& options, unsigned connections) {
  const ResultColumn* key = ChosenKey(selection, options);
  const size_t results = ResultsThatFit(connection, selection);
  if (connections == 1 && results == 1) return {};
  const size_t most = std::max(
      results, connections * (key != nullptr ? kScansPerConnection : kRangesPerConnection));

  const TableName& table = selection.table();
  if (key == nullptr && !table.parts.empty()) {
    // An increment is best found through the index on its column, which page ranges would defeat.
    if (options.incremental.empty()) {
      if (auto pages = connection.PageRanges(table, most); !pages.empty()) return pages;
    }
    const std::string primary = connection.PrimaryKey(table);
    if (!primary.empty()) key = &selection.Find(primary, "the primary key");
    if (key != nullptr && !HoldsWholeNumbers(key->type)) key = nullptr;
  }
  for (const ResultColumn& column : selection.columns()) {
    if (key == nullptr && results > 1 && HoldsWholeNumbers(column.type)) key = &column;
  }
  if (key == nullptr) return {};
  const bool must_divide = results > 1 || options.parallel > 1;
  return KeyRanges(connection, selection, *key, most, must_divide ? 1 : kLeastSpanUnasked);
}

}  // namespace beehaul::database
