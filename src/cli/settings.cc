#include "cli/settings.h"

#include <fmt/core.h>

#include <cctype>

#include "beehaul/profile.h"
#include "beehaul/terminal.h"

namespace beehaul::cli {
namespace {

std::string VariableName(std::string_view flag) {
  std::string name = "BEEHAUL_";
  for (const char c : flag) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

const Flag* FindFlag(const std::vector<FlagGroup>& groups, std::string_view name) {
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) {
      if (flag.name == name) return &flag;
    }
  }
  return nullptr;
}

Error BadProfileKey(const Profile& profile, std::string_view key, std::string_view fault) {
  return Error(ErrorKind::kUsage, "config.bad_profile",
               fmt::format("profile \"{}\" sets {}, {}", profile.name, key, fault))
      .With("file", profile.file);
}

// No shell has seen a profile's paths.
std::string WithHomeFolder(const std::string& value, const Flag& flag) {
  const bool is_path = flag.value_name == "FILE" || flag.value_name == "DIR";
  const std::optional<std::string> home = terminal::Variable("HOME");
  return is_path && home && value.starts_with("~/") ? *home + value.substr(1) : value;
}

void AddProfile(const std::vector<FlagGroup>& flags, Invocation::Settings& settings) {
  const auto chosen = settings.find("profile");
  const Profile profile = LoadProfile(
      chosen == settings.end() ? std::nullopt : std::optional(chosen->second.values.back()));
  if (profile.name.empty()) return;
  settings.try_emplace("profile", Setting{{profile.name}, profile.file});

  const std::vector<FlagGroup> all = AllFlags();
  for (const auto& [key, values] : profile.values) {
    if (FindFlag(all, key) == nullptr || key == "profile") {
      throw BadProfileKey(profile, key, "which is not a flag that a profile can set")
          .Hint(key.ends_with("password")
                    ? fmt::format("name a file that holds it: {}-file", key)
                    : "spell each key as its flag, without the leading dashes");
    }
    const Flag* flag = FindFlag(flags, key);
    if (flag == nullptr) continue;
    if (values.size() != 1 && !flag->repeatable) {
      throw BadProfileKey(profile, key, "which takes one value, to an array");
    }
    Setting setting{.origin = fmt::format("profile \"{}\"", profile.name)};
    for (const std::string& value : values) setting.values.push_back(WithHomeFolder(value, *flag));
    settings.try_emplace(key, std::move(setting));
  }
}

}  // namespace

std::vector<FlagGroup> AllFlags() {
  std::vector<FlagGroup> groups;
  for (const Verb& verb : AllVerbs())
    groups.insert(groups.end(), verb.flags.begin(), verb.flags.end());
  return groups;
}

void AddStoredSettings(const std::vector<FlagGroup>& flags, Invocation::Settings& settings) {
  for (const FlagGroup& group : flags) {
    for (const Flag& flag : group.flags) {
      const std::string variable = VariableName(flag.name);
      if (const auto value = terminal::Variable(variable)) {
        settings.try_emplace(std::string(flag.name), Setting{{*value}, variable});
      }
    }
  }
  AddProfile(flags, settings);
}

}  // namespace beehaul::cli
