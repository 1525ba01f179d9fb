#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "hive/table.h"

namespace beehaul::hive {

// Finds the partitions in the output of Hive's EXPLAIN EXTENDED SELECT, the only statement that
// gives the storage of many at once. A plan escapes nothing, so a comment or a value with a line
// break can imitate its structure: any partition that is in doubt is left out.
class PlanPartitions {
 public:
  explicit PlanPartitions(const Table& table) : table_(table) {}

  void AddLine(std::string_view line);
  // By partition name.
  std::map<std::string, Storage> Finish();

 private:
  struct Block {
    size_t indent = 0;  // of its labels
    Properties values;
    Properties properties;
    bool in_doubt = false;
  };

  void AddEntry(std::string_view entry);
  void EndBlock();
  bool IsSerdeProperty(std::string_view key) const;

  const Table& table_;
  std::optional<Block> block_;
  Properties* list_ = nullptr;
  std::string* last_value_ = nullptr;
  std::map<std::string, Storage> found_;
  std::set<std::string> doubted_;
};

}  // namespace beehaul::hive
