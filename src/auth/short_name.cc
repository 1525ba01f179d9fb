#include "auth/short_name.h"

#include <optional>
#include <regex>
#include <vector>

#include "base/strings.h"
#include "beehaul/error.h"

namespace beehaul {
namespace {

// The regular-expression library recurses on the length of its input.
constexpr size_t kMaxNameRuleBytes = 1024;

// $0 is the realm, and $1 onwards are the principal's parts.
std::string FillNameFormat(std::string_view format, const std::vector<std::string_view>& parts) {
  std::string text;
  for (size_t at = 0; at < format.size(); ++at) {
    const size_t index = at + 1 < format.size() ? format[at + 1] - size_t{'0'} : parts.size();
    if (format[at] == '$' && index < parts.size()) {
      text += parts[index];
      ++at;
    } else {
      text += format[at];
    }
  }
  return text;
}

// RULE:[PARTS:FORMAT](FILTER)s/FROM/TO/g/L, of which all after the brackets is optional.
std::optional<std::string> ApplyNameRule(const std::string& rule,
                                         const std::vector<std::string_view>& parts) {
  static const std::regex kSyntax(
      R"(^RULE:\[(\d+):([^\]]*)\](\(([^)]*)\))?(s/([^/]*)/([^/]*)/(g)?)?/?(L)?)");
  std::smatch piece;
  if (!std::regex_search(rule, piece, kSyntax)) {
    throw std::regex_error(std::regex_constants::error_paren);
  }
  if (piece[1] != std::to_string(parts.size() - 1)) return std::nullopt;
  std::string name = FillNameFormat(piece.str(2), parts);
  if (piece[3].matched && !std::regex_match(name, std::regex(piece.str(4)))) return std::nullopt;
  if (piece[5].matched) {
    name = std::regex_replace(name, std::regex(piece.str(6)), piece.str(7),
                              piece[8].matched ? std::regex_constants::format_default
                                               : std::regex_constants::format_first_only);
  }
  return piece[9].matched ? Lowercase(name) : name;
}

}  // namespace

std::string ShortName(std::string_view principal, std::string_view rules) {
  const size_t at = principal.find('@');
  if (at == principal.npos) return std::string(principal);
  std::vector<std::string_view> parts = SplitAt(principal.substr(0, at), '/');
  parts.insert(parts.begin(), principal.substr(at + 1));

  for (size_t start = rules.find("RULE:"); start != rules.npos;) {
    const size_t next = rules.find("RULE:", start + 1);
    const std::string rule(rules.substr(start, std::min(next - start, kMaxNameRuleBytes)));
    try {
      if (auto name = ApplyNameRule(rule, parts)) return *std::move(name);
    } catch (const std::regex_error&) {
      throw Error(ErrorKind::kUsage, "config.bad_value",
                  "cannot read a rule of hadoop.security.auth_to_local")
          .With("rule", Excerpt(Trim(rule)))
          .Hint("correct or remove the rule in this machine's core-site.xml");
    }
    start = next;
  }
  return std::string(parts[1]);
}

}  // namespace beehaul
