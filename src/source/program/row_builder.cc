#include "source/program/row_builder.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "beehaul/error.h"
#include "column/check.h"
#include "column/gather.h"

namespace beehaul::program {
namespace {

// Enough to keep a batch's arrays near a megabyte.
constexpr size_t kCellsInBatch = 100'000;

bool FitsWord(Int128 number) { return number == static_cast<int64_t>(number); }

// The type that holds a cell as it is.
Type TypeOf(const Cell& cell) {
  switch (cell.kind) {
    case Cell::Kind::kBoolean:
      return {TypeKind::kBoolean};
    case Cell::Kind::kInteger:
    case Cell::Kind::kDecimal:
      return Type::Decimal(kMaxDecimalPrecision, cell.fraction);
    case Cell::Kind::kReal:
      return {TypeKind::kDouble};
    case Cell::Kind::kDate:
      return {TypeKind::kDate};
    case Cell::Kind::kTimestamp:
      return {TypeKind::kTimestamp};
    default:
      return {TypeKind::kString};
  }
}

Column ColumnOf(const Cell& cell) {
  Column one{.size = 1};
  one.integers.push_back(static_cast<int64_t>(cell.number));
  one.wide_decimals.push_back(cell.number);
  one.reals.push_back(cell.real);
  one.nanos.push_back(cell.fraction);
  one.texts.push_back(TextArena().Keep(cell.text, one));
  return one;
}

}  // namespace

RowBuilder::RowBuilder(Schema schema)
    : schema_(std::move(schema)), capacity_((kCellsInBatch / (schema_.fields.size() + 1)) + 1) {
  Reset();
}

void RowBuilder::Append(std::span<const Cell> cells, uint64_t row_number) {
  if (cells.size() != schema_.fields.size()) {
    throw Error(ErrorKind::kUsage, "writer.bad_row",
                fmt::format("row {} has {} cells, but the schema has {} columns", row_number,
                            cells.size(), schema_.fields.size()));
  }
  for (size_t index = 0; index < cells.size(); ++index) {
    if (cells[index].kind == Cell::Kind::kNull) continue;
    if (!StoreAsIs(cells[index], index)) StoreThroughText(cells[index], index, row_number);
    batch_.columns[index].present[batch_.rows] = 1;
  }
  ++batch_.rows;
}

bool RowBuilder::StoreAsIs(const Cell& cell, size_t index) {
  const Type& type = schema_.fields[index].type;
  Column& column = batch_.columns[index];
  const size_t row = batch_.rows;
  bool is_word = false;
  switch (cell.kind) {
    case Cell::Kind::kText:
      if (column.texts.empty()) return false;
      column.texts[row] = arenas_[index].Keep(cell.text, column);
      text_bytes_ += cell.text.size();
      return true;
    case Cell::Kind::kReal:
      if (type.kind != TypeKind::kDouble &&
          (type.kind != TypeKind::kFloat || static_cast<float>(cell.real) != cell.real)) {
        return false;
      }
      column.reals[row] = cell.real;
      return true;
    case Cell::Kind::kDecimal:
      is_word = type.kind == TypeKind::kDecimal && type.scale == cell.fraction;
      if (is_word && !column.wide_decimals.empty()) {
        column.wide_decimals[row] = cell.number;
        return true;
      }
      break;
    case Cell::Kind::kTimestamp:
      is_word = type.kind == TypeKind::kTimestamp;
      if (is_word) column.nanos[row] = cell.fraction;
      break;
    case Cell::Kind::kDate:
      is_word = type.kind == TypeKind::kDate;
      break;
    case Cell::Kind::kInteger:
      is_word = type.kind >= TypeKind::kTinyint && type.kind <= TypeKind::kBigint;
      break;
    default:
      is_word = type.kind == TypeKind::kBoolean;
  }
  if (!is_word || !FitsWord(cell.number)) return false;
  column.integers[row] = static_cast<int64_t>(cell.number);
  return true;
}

void RowBuilder::StoreThroughText(const Cell& cell, size_t index, uint64_t row_number) {
  const Field& field = schema_.fields[index];
  const Type type = TypeOf(cell);
  if (!CanConvert(type, field.type) || type.scale < 0 || type.scale > kMaxDecimalPrecision) {
    throw Error(ErrorKind::kData, "writer.bad_row",
                fmt::format("row {}, column {}: this cell cannot be {}", row_number, field.name,
                            field.type.ToString()));
  }
  std::vector<BadRow> bad;
  Column one = ColumnOf(cell);
  CheckValues(type, one, bad);
  one = Convert(type, field.type, std::move(one), bad);
  if (!bad.empty()) {
    const Reject& reject = bad.front().reject;
    throw Error(ErrorKind::kData, reject.code,
                fmt::format("row {}, column {}: {}", row_number, field.name, reject.reason))
        .With("text", Excerpt(reject.text));
  }

  Column& column = batch_.columns[index];
  const size_t row = batch_.rows;
  if (!column.integers.empty()) column.integers[row] = one.integers[0];
  if (!column.nanos.empty()) column.nanos[row] = one.nanos[0];
  if (!column.wide_decimals.empty()) column.wide_decimals[row] = one.wide_decimals[0];
  if (!column.reals.empty()) column.reals[row] = one.reals[0];
  if (!column.texts.empty()) column.texts[row] = arenas_[index].Keep(one.texts[0], column);
}

Batch RowBuilder::Take() {
  Batch taken = std::move(batch_);
  for (size_t index = 0; index < taken.columns.size(); ++index) {
    const Type& type = schema_.fields[index].type;
    Column& column = taken.columns[index];
    if (!type.children.empty()) {
      column = NullColumn(type, taken.rows);
      continue;
    }
    column.size = taken.rows;
    const auto shorten = [&](auto&... arrays) {
      (arrays.resize(std::min(arrays.size(), taken.rows)), ...);
    };
    shorten(column.present, column.integers, column.nanos, column.wide_decimals, column.reals,
            column.texts);
    if (std::memchr(column.present.data(), 0, taken.rows) == nullptr) column.present.clear();
  }
  Reset();
  return taken;
}

// Every slot starts as a NULL.
void RowBuilder::Reset() {
  batch_ = {};
  for (const Field& field : schema_.fields) {
    batch_.columns.push_back(NullColumn(field.type, field.type.children.empty() ? capacity_ : 0));
  }
  arenas_.assign(schema_.fields.size(), TextArena());
  text_bytes_ = 0;
}

}  // namespace beehaul::program
