#include <algorithm>
#include <nlohmann/json.hpp>

#include "hive/description.h"

namespace beehaul::hive {
namespace {

using nlohmann::json;

// Servers leave a member out or make it null, depending on their version.
template <typename T>
T Member(const json& object, const char* name) {
  const auto found = object.find(name);
  return found == object.end() || found->is_null() ? T() : found->get<T>();
}

Properties PropertiesIn(const json& object) {
  Properties properties;
  for (const auto& [key, value] : Member<json::object_t>(object, "parameters")) {
    if (value.is_string()) properties[key] = value.get<std::string>();
  }
  return properties;
}

std::vector<TableColumn> ColumnsIn(const json& object, const char* name) {
  std::vector<TableColumn> columns;
  for (const json& column : Member<json::array_t>(object, name)) {
    columns.push_back({column.at("name").get<std::string>(), column.at("type").get<std::string>()});
  }
  return columns;
}

Table TableFromJson(const json& reply) {
  const json& info = reply.at(reply.contains("partitionInfo") ? "partitionInfo" : "tableInfo");
  const json& storage = info.at("sd");
  const json& serde = storage.at("serdeInfo");
  Table table;
  table.kind = ParseTableKind(Member<std::string>(info, "tableType"));
  table.owner = Member<std::string>(info, "owner");
  table.created = std::to_string(Member<int64_t>(info, "createTime"));
  // These are the SerDe's columns, which the metastore's own list may not match.
  table.columns = ColumnsIn(reply, "columns");
  table.partition_keys = ColumnsIn(info, "partitionKeys");
  table.storage = {.location = Member<std::string>(storage, "location"),
                   .serde = Member<std::string>(serde, "serializationLib"),
                   .input_format = Member<std::string>(storage, "inputFormat"),
                   .serde_properties = PropertiesIn(serde),
                   .buckets = std::max(0, Member<int>(storage, "numBuckets"))};
  table.bucket_columns = Member<std::vector<std::string>>(storage, "bucketCols");
  table.sorted = !Member<json::array_t>(storage, "sortCols").empty();
  table.skewed = Member<bool>(storage, "storedAsSubDirectories");
  table.properties = PropertiesIn(info);
  return table;
}

}  // namespace

std::optional<Table> ParseJsonDescription(std::string_view text) {
  // Copying a value recurses, so anything deeper than a description goes is dropped while parsing.
  constexpr int kMaxDepth = 16;
  const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth < kMaxDepth; };
  try {
    return TableFromJson(json::parse(text, is_shallow));
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace beehaul::hive
