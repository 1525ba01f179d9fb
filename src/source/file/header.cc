#include "source/file/header.h"

#include <algorithm>
#include <array>
#include <set>

#include "column/text_cursor.h"
#include "source/column_names.h"

namespace beehaul::text {
namespace {

// The cells of one column that hold something, below the first row and apart from copies of it.
std::vector<const Cell*> CellsBelow(std::span<const SampleRow> rows, size_t column) {
  std::vector<const Cell*> cells;
  for (const SampleRow& row : rows.subspan(1)) {
    const bool copy = row.cells.size() > 1 &&
                      std::ranges::equal(row.cells, rows[0].cells, {}, &Cell::text, &Cell::text);
    if (!copy && column < row.cells.size() && !row.cells[column].text.empty()) {
      cells.push_back(&row.cells[column]);
    }
  }
  return cells;
}

CellKind UsualKind(const std::vector<const Cell*>& cells) {
  std::array<size_t, 5> counts{};
  for (const Cell* cell : cells) ++counts[static_cast<size_t>(cell->Kind())];
  counts[static_cast<size_t>(CellKind::kEmpty)] = 0;
  return static_cast<CellKind>(std::ranges::max_element(counts) - counts.begin());
}

std::string WithoutDigitValues(std::string text) {
  std::ranges::replace_if(text, IsAsciiDigit, '9');
  return text;
}

// Text that is of a piece with its column: A001 over A002, an address over addresses, or a repeat.
bool ResemblesColumn(const std::string& text, const std::vector<const Cell*>& below) {
  if (below.empty()) return false;
  const std::string shape = WithoutDigitValues(text);
  const auto same_shape = [&](const Cell* cell) { return WithoutDigitValues(cell->text) == shape; };
  const auto is_address = [](const std::string& any) { return any.find('@') != std::string::npos; };
  return (std::ranges::count(shape, '9') >= 2 && std::ranges::all_of(below, same_shape)) ||
         (is_address(text) && is_address(below[0]->text)) ||
         std::ranges::count(below, text, &Cell::text) >= 2;
}

// 2023, 2024 or 1, 2, 3 after a label: the headings of a pivot table, unless they are its data.
bool CountsUp(const SampleRow& row) {
  if (row.cells.size() < 3 || row.cells[0].Kind() != CellKind::kText) return false;
  int previous = 0;
  int steps = 0;
  for (const Cell& cell : row.cells) {
    TextCursor cursor(cell.text);
    int number = 0;
    if (!cursor.TakeNumber(1, 6, number) || !cursor.AtEnd()) continue;
    if (previous != 0 && number != previous + 1) return false;
    steps += previous != 0 ? 1 : 0;
    previous = number;
  }
  return steps >= (previous > 1900 ? 1 : 4);
}

size_t CountExpectedNames(const SampleRow& row, const std::vector<std::string>& expected) {
  std::set<std::string> names;
  for (const std::string& name : expected) names.insert(HiveName(name));
  return std::ranges::count_if(
      row.cells, [&](const Cell& cell) { return names.erase(HiveName(cell.text)) > 0; });
}

}  // namespace

RowRole RoleOfFirstRow(std::span<const SampleRow> rows, const std::vector<std::string>& expected) {
  const SampleRow& first = rows[0];
  const size_t known = CountExpectedNames(first, expected);
  if (known > 0 && (2 * known > first.FilledCells() || known == expected.size())) {
    return RowRole::kHeader;
  }
  bool heads_values = false;
  bool is_value = false;
  bool is_stray_value = false;
  bool resembles = false;
  for (size_t column = 0; column < first.cells.size(); ++column) {
    const CellKind kind = first.cells[column].Kind();
    if (kind == CellKind::kEmpty) continue;
    const std::vector<const Cell*> below = CellsBelow(rows, column);
    const CellKind usual = UsualKind(below);
    if (usual != CellKind::kEmpty && usual != CellKind::kText) {
      (kind == usual ? is_value : heads_values) = true;
    } else if (kind != CellKind::kText) {
      is_stray_value = true;
    } else {
      resembles |= ResemblesColumn(first.cells[column].text, below);
    }
  }
  if (is_value) return heads_values || CountsUp(first) ? RowRole::kUnclear : RowRole::kData;
  if (heads_values) return RowRole::kHeader;
  if (is_stray_value) return known > 0 ? RowRole::kUnclear : RowRole::kData;
  if (known > 0) return RowRole::kHeaderByDefault;
  const bool sparse = first.cells.size() > 2 && first.FilledCells() == 1;
  return resembles || sparse || !expected.empty() ? RowRole::kUnclear : RowRole::kHeaderByDefault;
}

size_t CountTitleRows(const std::vector<SampleRow>& rows,
                      const std::vector<std::string>& expected) {
  const size_t width = UsualWidth(rows);
  const auto header = std::ranges::find_if(rows, [&](const SampleRow& row) {
    const size_t filled = row.FilledCells();
    return filled > 1 &&
           (row.cells.size() < width ? filled + 1 == width && row.cells.size() == filled &&
                                           rows.back().cells.back().blank
                                     : 2 * filled > width);
  });
  if (header == rows.begin() || header == rows.end()) return 0;
  const size_t count = header - rows.begin();
  const RowRole role = RoleOfFirstRow(std::span(rows).subspan(count), expected);
  const SampleRow& top = rows[0];
  // A full-width row that starts with a value is a sparse row of data, whatever follows it.
  const bool sparse_data = std::any_of(rows.begin(), header, [&](const SampleRow& row) {
    return row.cells.size() == width && row.cells[0].Kind() == CellKind::kNumber;
  });
  if (role == RowRole::kHeader && !sparse_data) return count;
  const bool one_cell_each = std::all_of(rows.begin(), header, [](const SampleRow& row) {
    return row.FilledCells() == 1 && !row.cells[0].text.empty();
  });
  const bool prose = top.cells[0].text.find(' ') != std::string::npos ||
                     header->follows_empty_row || (width > 2 && top.cells.size() == 1);
  return role == RowRole::kHeaderByDefault && one_cell_each && prose && !sparse_data ? count : 0;
}

}  // namespace beehaul::text
