#include "hive/client.h"

#include <iterator>

namespace beehaul::hive {

std::vector<Row> Client::Query(const std::string& statement) {
  const std::unique_ptr<Result> result = Run(statement);
  std::vector<Row> all;
  for (std::vector<Row> rows; !(rows = result->Fetch()).empty();) {
    all.insert(all.end(), std::move_iterator(rows.begin()), std::move_iterator(rows.end()));
  }
  return all;
}

}  // namespace beehaul::hive
