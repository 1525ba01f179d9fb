#include "hive/script.h"

#include <algorithm>

#include "base/strings.h"

namespace beehaul::hive {
namespace {

size_t LengthThrough(std::string_view text, std::string_view close) {
  const size_t at = text.find(close, 2);
  return at == std::string_view::npos ? text.size() : at + close.size();
}

// Of the comment that `text` begins with; 0 if it begins with none.
size_t CommentLength(std::string_view text) {
  if (text.starts_with("--")) return LengthThrough(text, "\n");
  // Without a space or a hint after it, this is a glob, as in a path.
  const bool is_block =
      text.starts_with("/* ") || text.starts_with("/*\n") || text.starts_with("/*+");
  return is_block ? LengthThrough(text, "*/") : 0;
}

// Of the quoted text or the single byte that `text` begins with.
size_t TokenLength(std::string_view text) {
  const char quote = text.front();
  if (quote != '\'' && quote != '"' && quote != '`') return 1;
  size_t at = 1;
  while (at < text.size() && text[at] != quote) at += text[at] == '\\' && quote != '`' ? 2 : 1;
  return std::min(at + 1, text.size());
}

}  // namespace

std::vector<std::string> SplitStatements(std::string_view script) {
  std::vector<std::string> statements;
  std::string current;
  const auto end_statement = [&] {
    if (!current.empty()) statements.emplace_back(Trim(current));
    current.clear();
  };
  while (!script.empty()) {
    const size_t comment = CommentLength(script);
    const std::string_view token = script.substr(0, comment > 0 ? comment : TokenLength(script));
    script.remove_prefix(token.size());
    if (token == ";") {
      end_statement();
    } else if (!current.empty() || (comment == 0 && !Trim(token).empty())) {
      current += token;
    }
  }
  end_statement();
  return statements;
}

}  // namespace beehaul::hive
