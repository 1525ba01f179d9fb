#include "hive/partition_name.h"

#include "base/percent_encoding.h"
#include "base/strings.h"

namespace beehaul::hive {
namespace {

std::string EscapeForPath(std::string_view text) {
  return PercentEncode(text, [](unsigned char c) {
    constexpr std::string_view kSpecial = "\"#%'*/:=?\\{[]^\x7F";
    return c < ' ' || kSpecial.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

}  // namespace

PartitionSpec SpecOf(const std::vector<TableColumn>& keys,
                     const std::vector<std::optional<std::string>>& values) {
  PartitionSpec spec;
  for (size_t i = 0; i < values.size(); ++i) spec.emplace_back(keys.at(i).name, values[i]);
  return spec;
}

std::string PartitionName(const PartitionSpec& spec, std::string_view null_name) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : spec) {
    parts.push_back(EscapeForPath(Lowercase(key)) + "=" +
                    EscapeForPath(value && !value->empty() ? *value : null_name));
  }
  return Join(parts, "/");
}

std::optional<PartitionSpec> ParsePartitionName(std::string_view name, std::string_view null_name) {
  PartitionSpec spec;
  for (const std::string_view part : SplitAt(name, '/')) {
    const size_t equals = part.find('=');
    if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
    std::optional<std::string> value = PercentDecode(part.substr(equals + 1));
    if (value == null_name) value.reset();
    spec.emplace_back(PercentDecode(part.substr(0, equals)), std::move(value));
  }
  return spec;
}

}  // namespace beehaul::hive
