#include "cli/settings.h"

#include <cctype>

#include "beehaul/terminal.h"

namespace beehaul::cli {
namespace {

std::string VariableName(std::string_view flag) {
  std::string name = "BEEHAUL_";
  for (const char c : flag) name += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return name;
}

}  // namespace

void AddStoredSettings(const Verb& verb, Invocation::Settings& settings) {
  for (const FlagGroup& group : verb.flags) {
    for (const Flag& flag : group.flags) {
      const std::string variable = VariableName(flag.name);
      if (const auto value = terminal::Variable(variable)) {
        settings.try_emplace(std::string(flag.name), Setting{{*value}, variable});
      }
    }
  }
}

}  // namespace beehaul::cli
