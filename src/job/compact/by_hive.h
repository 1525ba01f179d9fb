#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hive/catalog.h"
#include "job/compact/context.h"

namespace beehaul::compact {

// Compaction that Hive carries out. An unpartitioned table is one partition with no values.
class HiveCompactor {
 public:
  HiveCompactor(hive::Client& client, const hive::Table& table, const Context& context)
      : client_(client), catalog_(client), table_(table), context_(context) {}

  // ALTER TABLE COMPACT, which only queues the work.
  void RequestCompaction(const hive::Partition& partition);

  // Throws a usage Error if INSERT OVERWRITE would not give the partition its own rows back.
  void RequireRewritable(const hive::Partition& partition);
  // INSERT OVERWRITE. Gives the number of rows, and throws a mismatch Error if that has changed.
  uint64_t Rewrite(const hive::Partition& partition);

 private:
  std::string Clause(const hive::Partition& partition);
  std::string FromWhere(const hive::Partition& partition) const;
  uint64_t CountRows(const hive::Partition& partition);
  bool HasOneSpellingForEachValue();

  hive::Client& client_;
  hive::Catalog catalog_;
  const hive::Table& table_;
  const Context& context_;
  std::optional<bool> one_spelling_;
};

}  // namespace beehaul::compact
