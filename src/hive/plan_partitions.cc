#include "hive/plan_partitions.h"

#include <algorithm>
#include <charconv>

#include "hive/partition_name.h"

namespace beehaul::hive {

// A block looks like this, and is followed by the same for its table:
//
//   Partition
//     partition values:
//       dt 2026-03-01
//     properties:
//       location hdfs://ns1/warehouse/t/dt=2026-03-01
//     serde: org.apache.hadoop.hive.ql.io.orc.OrcSerde
void PlanPartitions::AddLine(std::string_view line) {
  const size_t indent = std::min(line.find_first_not_of(' '), line.size());
  const std::string_view text = line.substr(indent);
  if (!block_) {
    if (text == "Partition") block_ = Block{.indent = indent + 2};
  } else if (indent == block_->indent + 2 && list_ != nullptr) {
    AddEntry(text);
  } else if (indent == block_->indent) {
    last_value_ = nullptr;
    list_ = nullptr;
    if (text == "partition values:") list_ = &block_->values;
    if (text == "properties:") list_ = &block_->properties;
    if (text.starts_with("serde: ")) EndBlock();
  } else if (last_value_ != nullptr) {
    last_value_->append("\n").append(line);
  }
}

void PlanPartitions::AddEntry(std::string_view entry) {
  const size_t space = std::min(entry.find(' '), entry.size());
  const auto [added, is_new] =
      list_->emplace(entry.substr(0, space), entry.substr(std::min(space + 1, entry.size())));
  block_->in_doubt |= !is_new;
  last_value_ = &added->second;
}

// The plan mixes these with statistics and with copies of the schema.
bool PlanPartitions::IsSerdeProperty(std::string_view key) const {
  if (key == "serialization.lib" || key == "serialization.ddl") return false;
  return key.starts_with("serialization.") || key.starts_with("skip.") || key.ends_with(".delim") ||
         key.ends_with("Char") || key == "timestamp.formats" ||
         table_.storage.serde_properties.contains(key);
}

void PlanPartitions::EndBlock() {
  Block block = *std::exchange(block_, std::nullopt);
  PartitionSpec spec;
  for (const TableColumn& key : table_.partition_keys) {
    const auto value = block.values.find(key.name);
    if (value == block.values.end()) return;
    spec.emplace_back(key.name, value->second);
  }

  Properties& properties = block.properties;
  Storage storage{.location = properties["location"],
                  .serde = properties["serialization.lib"],
                  .input_format = properties["file.inputformat"]};
  const std::string& buckets = properties["bucket_count"];
  std::from_chars(buckets.data(), buckets.data() + buckets.size(), storage.buckets);
  storage.buckets = std::max(storage.buckets, 0);
  for (const auto& [key, value] : properties) {
    if (!IsSerdeProperty(key)) continue;
    // A line of the plan ends at the byte 1, which is also the usual delimiter.
    const std::string usual = table_.Setting(key).value_or("?");
    const bool is_usual = usual.substr(0, usual.find('\x01')) == value;
    storage.serde_properties[key] = is_usual ? usual : value;
    block.in_doubt |= value.empty() && !is_usual;
  }

  const std::string name = PartitionName(spec);
  const bool is_whole = !storage.location.empty() && !storage.serde.empty() &&
                        properties["name"] == table_.name.ToString();
  if (block.in_doubt || !is_whole || !found_.emplace(name, std::move(storage)).second) {
    doubted_.insert(name);
  }
}

std::map<std::string, Storage> PlanPartitions::Finish() {
  for (const std::string& name : doubted_) found_.erase(name);
  return std::move(found_);
}

}  // namespace beehaul::hive
