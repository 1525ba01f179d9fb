#include "fs/hdfs/web/json_reply.h"

#include <nlohmann/json.hpp>

namespace beehaul::hdfs {
namespace {

const nlohmann::json& JsonOf(const std::shared_ptr<const void>& node) {
  static const nlohmann::json kAbsent;
  return node ? *static_cast<const nlohmann::json*>(node.get()) : kAbsent;
}

}  // namespace

JsonReply::JsonReply(std::string_view text) {
  auto document = std::make_shared<nlohmann::json>(nlohmann::json::parse(text, nullptr, false));
  if (!document->is_discarded()) node_ = std::move(document);
}

JsonReply JsonReply::Below(const void* node) const {
  JsonReply below;
  below.node_ = {node_, node};
  return below;
}

JsonReply JsonReply::operator[](const char* key) const {
  const nlohmann::json& json = JsonOf(node_);
  const auto found = json.find(key);
  return found != json.end() && !found->is_null() ? Below(&*found) : JsonReply();
}

bool JsonReply::IsTrue() const { return JsonOf(node_) == true; }

uint64_t JsonReply::Number() const {
  return JsonOf(node_).is_number_unsigned() ? JsonOf(node_).get<uint64_t>() : 0;
}

std::string JsonReply::Text() const {
  return JsonOf(node_).is_string() ? JsonOf(node_).get<std::string>() : "";
}

std::vector<JsonReply> JsonReply::Items() const {
  std::vector<JsonReply> items;
  if (!JsonOf(node_).is_array()) return items;
  for (const nlohmann::json& item : JsonOf(node_)) items.push_back(Below(&item));
  return items;
}

}  // namespace beehaul::hdfs
