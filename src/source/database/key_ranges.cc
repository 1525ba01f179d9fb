#include "source/database/key_ranges.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "column/parse.h"

namespace beehaul::database {
namespace {

struct KeySpan {
  Int128 least;
  Int128 greatest;
};

std::optional<Int128> WholeNumber(const std::optional<std::string>& text) {
  const ValueParser parser(Type::Decimal(kMaxDecimalPrecision - 1, 0), {DecimalMark::kPoint});
  Column one;
  parser.Resize(one, 1);
  if (!text || parser.Parse(*text, one, 0) != Misfit::kNone) return std::nullopt;
  return one.wide_decimals[0];
}

}  // namespace

bool HoldsWholeNumbers(const Type& type) {
  return (type.kind >= TypeKind::kTinyint && type.kind <= TypeKind::kBigint) ||
         (type.kind == TypeKind::kDecimal && type.scale == 0);
}

// Halves the keys' span again and again, shrinking each half to the keys that it really holds. A
// few far-off keys therefore cost one cut, and the rest fall where the rows are.
std::vector<std::string> KeyRanges(Connection& connection, const Selection& selection,
                                   const ResultColumn& key, size_t most, Int128 least_span) {
  const std::string name = connection.QuoteName(key.name);
  std::deque<KeySpan> spans;
  const auto add_span = [&](const std::string& condition) {
    const auto ends =
        connection.Query(selection.Select(fmt::format("MIN({0}), MAX({0})", name), condition));
    const auto least = WholeNumber(ends.at(0).at(0));
    const auto greatest = WholeNumber(ends.at(0).at(1));
    if (least && greatest && *greatest - *least >= least_span) spans.push_back({*least, *greatest});
  };
  add_span("");
  std::vector<Int128> cuts;
  while (!spans.empty() && cuts.size() + 1 < most) {
    const KeySpan span = spans.front();
    spans.pop_front();
    const Int128 cut = cuts.emplace_back(span.least + ((span.greatest - span.least + 1) / 2));
    if (cuts.size() + spans.size() + 1 >= most) continue;
    add_span(fmt::format("{0} >= {1} AND {0} < {2}", name, span.least, cut));
    add_span(fmt::format("{0} >= {1} AND {0} <= {2}", name, cut, span.greatest));
  }
  if (cuts.empty()) return {};

  std::ranges::sort(cuts);
  std::vector<std::string> ranges{fmt::format("{} < {}", name, cuts.front())};
  for (size_t i = 1; i < cuts.size(); ++i) {
    ranges.push_back(fmt::format("{0} >= {1} AND {0} < {2}", name, cuts[i - 1], cuts[i]));
  }
  ranges.push_back(fmt::format("{} >= {}", name, cuts.back()));
  ranges.push_back(name + " IS NULL");
  return ranges;
}

}  // namespace beehaul::database
