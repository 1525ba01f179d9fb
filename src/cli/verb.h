#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace beehaul::cli {

class Console;
class Invocation;

struct Flag {
  std::string_view name;        // without dashes: "hive-url". One letter makes a short flag.
  std::string_view value_name;  // "DIR"; empty for a switch
  std::string_view help;
  bool repeatable = false;
};

struct FlagGroup {
  std::string_view title;
  std::vector<Flag> flags;
};

// One command of the program, as data: help, the man page and completions are all made from it.
struct Verb {
  std::string_view name;  // "load", or "fs ls"
  int rank = 0;           // its place in the list of verbs
  std::string_view summary;
  std::string_view operands;  // "SOURCE... TARGET"; "..." marks one or more, [X] an optional one
  std::vector<std::string_view> examples;
  std::vector<FlagGroup> flags;  // besides those of every verb
  // Reports through the console, ending in Console::Finish(), or throws Error.
  std::function<void(const Invocation&, Console&)> run;
};

// Each file in verbs/ defines one of these for each of its verbs, at namespace scope.
struct VerbRegistration {
  explicit VerbRegistration(Verb (*describe)()) noexcept;
};

// In order of rank, each with CommonFlags() as its last group.
std::vector<Verb> AllVerbs();
FlagGroup CommonFlags();

// "--json", "-q".
std::string Spelling(std::string_view flag);

}  // namespace beehaul::cli
