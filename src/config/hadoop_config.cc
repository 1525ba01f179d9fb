#include "config/hadoop_config.h"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <span>
#include <utility>

#include "base/os/process.h"
#include "base/strings.h"

namespace beehaul {
namespace {

constexpr int kMaxSubstitutions = 20;  // Hadoop's own limit
constexpr size_t kMaxExpandedBytes = size_t{1} << 20;

std::string_view CurrentKeyName(std::string_view key) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kRenamed = {{
      {"fs.default.name", "fs.defaultFS"},
      {"dfs.umaskmode", "fs.permissions.umask-mode"},
      {"dfs.block.size", "dfs.blocksize"},
      {"dfs.socket.timeout", "dfs.client.socket-timeout"},
      {"dfs.write.packet.size", "dfs.client-write-packet-size"},
      {"io.bytes.per.checksum", "dfs.bytes-per-checksum"},
      {"dfs.federation.nameservices", "dfs.nameservices"},
      {"dfs.http.address", "dfs.namenode.http-address"},
      {"dfs.https.address", "dfs.namenode.https-address"},
  }};
  for (const auto& [old_name, new_name] : kRenamed) {
    if (key == old_name) return new_name;
  }
  return key;
}

// The leftmost "${name}" of `text`, braces included; empty if there is none.
std::string_view FirstReference(std::string_view text) {
  for (size_t open = text.find("${"); open != text.npos; open = text.find("${", open + 1)) {
    const size_t close = text.find_first_of("}$ ", open + 2);
    if (close == text.npos) break;
    if (text[close] == '}' && close > open + 2) return text.substr(open, close + 1 - open);
  }
  return {};
}

// "X", "X-default" or "X:-default".
std::optional<std::string> EnvironmentReference(std::string_view reference) {
  const size_t dash = reference.find('-');
  if (dash == reference.npos) return os::Variable(std::string(reference));
  std::string_view name = reference.substr(0, dash);
  if (name.ends_with(':')) name.remove_suffix(1);
  return os::Variable(std::string(name)).value_or(std::string(reference.substr(dash + 1)));
}

struct ConfigUnit {
  std::string_view suffix;
  uint64_t factor;
};

std::optional<uint64_t> ParseScaled(std::string_view text, std::span<const ConfigUnit> units) {
  uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [suffix, failure] = std::from_chars(text.data(), end, number);
  if (failure != std::errc()) return std::nullopt;
  for (const ConfigUnit& unit : units) {
    if (EqualIgnoringCase({suffix, end}, unit.suffix) && number <= INT64_MAX / unit.factor) {
      return number * unit.factor;
    }
  }
  return std::nullopt;
}

}  // namespace

void HadoopConfig::Set(std::string_view key, std::optional<std::string> value, std::string origin,
                       bool is_final) {
  Entry& entry = entries_[std::string(CurrentKeyName(key))];
  if (entry.is_final) return;
  entry.is_final = is_final;
  if (!value) return;
  entry.value = std::move(value);
  entry.origin = std::move(origin);
}

const HadoopConfig::Entry* HadoopConfig::Find(std::string_view key) const {
  const auto found = entries_.find(CurrentKeyName(key));
  return found != entries_.end() && found->second.value ? &found->second : nullptr;
}

std::optional<std::string> HadoopConfig::Variable(std::string_view name) const {
  if (name.starts_with("env.")) return EnvironmentReference(name.substr(4));
  if (name == "user.name") return os::UserName();
  const Entry* entry = Find(name);
  return entry != nullptr ? entry->value : std::nullopt;
}

std::string HadoopConfig::Expand(std::string_view key, const std::string& raw) const {
  std::string text = raw;
  for (int round = 0; round <= kMaxSubstitutions && text.size() <= kMaxExpandedBytes; ++round) {
    const std::string_view reference = FirstReference(text);
    if (reference.empty()) return text;
    const std::optional<std::string> value = Variable(reference.substr(2, reference.size() - 3));
    if (!value) return text;
    if (value->find(reference) != std::string::npos) return raw;
    text.replace(static_cast<size_t>(reference.data() - text.data()), reference.size(), *value);
  }
  throw BadValue(key, "a value that takes at most 20 substitutions and 1 MiB");
}

std::optional<std::string> HadoopConfig::Text(std::string_view key) const {
  const Entry* entry = Find(key);
  if (entry == nullptr || !entry->value) return std::nullopt;
  std::string text(Trim(Expand(key, *entry->value)));
  if (text.empty()) return std::nullopt;
  return text;
}

std::vector<std::string> HadoopConfig::List(std::string_view key) const {
  const std::string text = Text(key).value_or("");
  std::vector<std::string> items;
  for (const std::string_view part : SplitAt(text, ',')) {
    if (!Trim(part).empty()) items.emplace_back(Trim(part));
  }
  return items;
}

bool HadoopConfig::Switch(std::string_view key, bool otherwise) const {
  const auto text = Text(key);
  if (!text) return otherwise;
  if (EqualIgnoringCase(*text, "true")) return true;
  if (EqualIgnoringCase(*text, "false")) return false;
  throw BadValue(key, "true or false");
}

std::optional<uint64_t> HadoopConfig::Number(std::string_view key) const {
  static constexpr std::array<ConfigUnit, 5> kUnits = {
      {{"", 1}, {"k", 1U << 10}, {"m", 1U << 20}, {"g", 1U << 30}, {"t", uint64_t{1} << 40}}};
  const auto text = Text(key);
  if (!text) return std::nullopt;
  if (const auto number = ParseScaled(*text, kUnits)) return number;
  throw BadValue(key, "a whole number, perhaps followed by k, m, g or t");
}

std::optional<std::chrono::milliseconds> HadoopConfig::Duration(std::string_view key) const {
  static constexpr std::array<ConfigUnit, 6> kUnits = {
      {{"", 1}, {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}}};
  const auto text = Text(key);
  if (!text) return std::nullopt;
  if (const auto number = ParseScaled(*text, kUnits)) return std::chrono::milliseconds(*number);
  throw BadValue(key, "milliseconds, or a whole number followed by ms, s, m, h or d");
}

Error HadoopConfig::BadValue(std::string_view key, std::string_view expected) const {
  Error error(ErrorKind::kUsage, "config.bad_value", fmt::format("{} must be {}", key, expected));
  if (const Entry* entry = Find(key)) {
    error.With("value", Excerpt(entry->value.value_or(""))).With("file", entry->origin);
  }
  return error.Hint("correct it, or copy the site files from the cluster again");
}

std::vector<std::string> HadoopConfig::KeysStartingWith(std::string_view prefix) const {
  std::vector<std::string> keys;
  for (auto it = entries_.lower_bound(prefix); it != entries_.end(); ++it) {
    if (!it->first.starts_with(prefix)) break;
    if (it->second.value) keys.push_back(it->first);
  }
  return keys;
}

std::string HadoopConfig::Origin(std::string_view key) const {
  const Entry* entry = Find(key);
  return entry != nullptr ? entry->origin : "";
}

}  // namespace beehaul
