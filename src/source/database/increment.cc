#include "source/database/increment.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "beehaul/error.h"
#include "column/parse.h"
#include "column/print.h"
#include "source/database/key_ranges.h"

namespace beehaul::database {
namespace {

using namespace std::chrono_literals;

// The column that marks are values of.
class MarkColumn {
 public:
  MarkColumn(const Connection& connection, const ResultColumn& column)
      : connection_(connection), type_(column.type), sql_(connection.QuoteName(column.name)) {
    if (HoldsWholeNumbers(type_) || IsMoment()) return;
    throw Error(ErrorKind::kUsage, "incremental.type",
                fmt::format("--incremental needs whole numbers, dates or timestamps, but {} is {}",
                            column.name, type_.ToString()));
  }

  const std::string& sql() const { return sql_; }

  // Also what makes a value from a stored mark safe to put into SQL.
  std::string Canonical(const std::string& text) const {
    const ValueParser parser(type_, {DecimalMark::kPoint});
    Column one;
    parser.Resize(one, 1);
    if (parser.Parse(text, one, 0) == Misfit::kNone) return ValueText(type_, one, 0);
    throw Error(
        ErrorKind::kData, "incremental.bad_mark",
        fmt::format("{} is not a {}, so it cannot be a mark", Excerpt(text), type_.ToString()))
        .Hint("leave such rows out with --where, or start again with --mode overwrite");
  }

  // Empty if `value` is.
  std::string Compare(std::string_view comparison, const std::string& value) const {
    if (value.empty()) return {};
    const std::string text = Canonical(value);
    return fmt::format("{} {} {}", sql_, comparison,
                       IsMoment() ? connection_.MomentLiteral(type_, text) : text);
  }

  std::string Within(const Increment& increment) const {
    const std::string lower = Compare(">", increment.above);
    return lower + (lower.empty() ? "" : " AND ") + Compare("<=", increment.up_to);
  }

 private:
  bool IsMoment() const {
    return type_.kind == TypeKind::kDate || type_.kind == TypeKind::kTimestamp;
  }

  const Connection& connection_;
  Type type_;
  std::string sql_;
};

void AwaitOpenWriters(Connection& connection, const TableName& table, const Runtime& runtime) {
  constexpr auto kPatience = 10min;
  auto waiting_for = connection.OpenWriters(table);
  if (!waiting_for || waiting_for->empty()) return;
  runtime.Tell(NoticeLevel::kInfo,
               "waiting for open transactions that could still add earlier rows");
  for (const auto deadline = std::chrono::steady_clock::now() + kPatience; !waiting_for->empty();) {
    if (std::chrono::steady_clock::now() > deadline) {
      throw Error(ErrorKind::kBusy, "incremental.open_transaction",
                  "a transaction that could still add earlier rows has stayed open for ten minutes")
          .Hint("run it again once that has ended");
    }
    runtime.Sleep(200ms);
    const auto open = connection.OpenWriters(table);
    std::erase_if(*waiting_for, [&](const std::string& id) { return open && !open->contains(id); });
  }
}

}  // namespace

Increment Increment::FromMark(const std::string& mark) {
  const std::vector<std::string_view> parts = SplitAt(mark, '|');
  if (parts.size() != 4 || parts[0] != "1") {
    throw Error(ErrorKind::kUsage, "incremental.bad_mark",
                "the target's mark is of an unknown format")
        .Hint("use the beehaul that wrote it, or a newer one");
  }
  return {std::string(parts[1]), std::string(parts[2]), std::stoull(std::string(parts[3]))};
}

std::string Increment::ToMark() const { return fmt::format("1|{}|{}|{}", above, up_to, rows); }

Increment NarrowToIncrement(Connection& connection, Selection& selection, const std::string& column,
                            const Increment& last, const Runtime& runtime) {
  const ResultColumn& described = selection.Find(column, "--incremental");
  const MarkColumn marks(connection, described);
  const auto ask = [&](const std::string& what, const std::string& condition) {
    return connection.Query(selection.Select(what, condition)).at(0).at(0).value_or("");
  };

  if (!last.up_to.empty()) {
    const uint64_t rows_now = std::stoull(ask("COUNT(*)", marks.Within(last)));
    if (rows_now > last.rows) {
      throw Error(
          ErrorKind::kData, "incremental.late_rows",
          fmt::format("{} rows were committed below the mark after it was set, and would be missed",
                      rows_now - last.rows))
          .With("among", marks.Within(last))
          .Hint(
              "load everything again with --mode overwrite, and hold recent rows back with "
              "--where");
    }
  }
  if (const std::string unmarked = ask("COUNT(*)", marks.sql() + " IS NULL"); unmarked != "0") {
    throw Error(ErrorKind::kData, "incremental.null",
                fmt::format("{} rows have no {}, so no incremental load would ever take them",
                            unmarked, described.name))
        .Hint(fmt::format("fill it in, or add --where '{} IS NOT NULL'", described.name));
  }

  selection.Narrow(marks.Compare(">", last.up_to));
  const std::string greatest = fmt::format("MAX({})", marks.sql());
  Increment next{.above = last.up_to, .up_to = ask(greatest, "")};
  // More rows may yet get the newest value. A day is left for a later load; a second is waited out.
  if (!next.up_to.empty() && described.type.kind == TypeKind::kDate) {
    next.up_to = ask(greatest, marks.Compare("<", next.up_to));
  }
  if (next.up_to.empty()) {
    selection.Narrow("1 = 0");
    return next;
  }
  next.up_to = marks.Canonical(next.up_to);
  if (described.type.kind == TypeKind::kTimestamp) runtime.Sleep(1s);
  AwaitOpenWriters(connection, selection.table(), runtime);
  selection.Narrow(marks.Compare("<=", next.up_to));
  return next;
}

}  // namespace beehaul::database
