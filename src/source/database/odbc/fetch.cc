#include "source/database/odbc/fetch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <locale>

#include "beehaul/error.h"
#include "column/calendar.h"

namespace beehaul::database::odbc {
namespace {

// The lengths that a driver reports for a block of values. Some drivers, Db2's libdb2.so among
// them, write four bytes for each where the standard has eight. The last slot's upper half tells:
// a real one is 0 or -1, and a narrow driver never reaches it.
class Lengths {
 public:
  explicit Lengths(size_t count) : slots_(count) {}

  Length* Reset() {
    slots_.assign(slots_.size(), Length{kUntouched} << 32);
    return slots_.data();
  }

  Length At(size_t row, size_t rows) const {
    if (slots_[rows - 1] >> 32 != kUntouched) return slots_[row];
    int32_t narrow = 0;
    std::memcpy(&narrow, reinterpret_cast<const char*>(slots_.data()) + (row * sizeof narrow),
                sizeof narrow);
    return narrow;
  }

 private:
  static constexpr int32_t kUntouched = 0x5A5A5A5A;
  Buffer<Length> slots_;
};

bool HasFixedSize(CType type) {
  return type != CType::kChar && type != CType::kWideChar && type != CType::kBinary;
}

size_t TerminatorBytes(CType type) {
  if (type == CType::kWideChar) return 2;
  return type == CType::kChar ? 1 : 0;
}

template <typename T>
T ValueOf(std::string_view bytes) {
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

void AddMoment(const Timestamp& at, size_t index, RowCollector& rows) {
  const CivilDate date{at.year, at.month, at.day};
  // Db2's 24:00:00 is the next day's midnight, which the sum below makes of it.
  const int64_t seconds =
      (DaysFromCivil(date) * kSecondsPerDay) + (at.hour * 3600) + (at.minute * 60) + at.second;
  if (at.month > 12 || at.day > 31 || !IsRealDate(date) || at.year < 1 ||
      DayOfSecond(seconds) > kLastDay) {
    rows.AddImpossible(index, fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", at.year, at.month,
                                          at.day, at.hour, at.minute, at.second));
  } else if (rows.columns()[index].type.kind == TypeKind::kDate) {
    rows.AddInteger(index, DaysFromCivil(date));
  } else {
    rows.AddTimestamp(index, seconds, static_cast<int32_t>(at.nanos));
  }
}

void AddUtf16(std::string_view bytes, size_t index, RowCollector& rows) {
  using Utf16 = std::codecvt<char16_t, char8_t, std::mbstate_t>;
  static const auto& converter = std::use_facet<Utf16>(std::locale::classic());
  thread_local Buffer<char8_t> utf8;
  utf8.resize((bytes.size() * 3 / 2) + 1);
  const auto* first = reinterpret_cast<const char16_t*>(bytes.data());
  const char16_t* const last = first + (bytes.size() / 2);
  char8_t* end = nullptr;
  std::mbstate_t state{};
  converter.out(state, first, last, first, utf8.begin(), utf8.end(), end);
  if (first != last) {
    rows.AddImpossible(index, "text with half a surrogate pair");
  } else {
    rows.AddText(index, {reinterpret_cast<const char*>(utf8.data()),
                         static_cast<size_t>(end - utf8.data())});
  }
}

void AddValue(std::span<char> value, size_t index, RowCollector& rows) {
  const ResultColumn& column = rows.columns()[index];
  const std::string_view bytes(value.data(), value.size());
  switch (static_cast<CType>(column.wire_type)) {
    case CType::kShort:
      return rows.AddInteger(index, ValueOf<int16_t>(bytes));
    case CType::kLong:
      return rows.AddInteger(index, ValueOf<int32_t>(bytes));
    case CType::kBigint:
      return rows.AddInteger(index, ValueOf<int64_t>(bytes));
    case CType::kFloat:
      return rows.AddReal(index, ValueOf<float>(bytes));
    case CType::kDouble:
      return rows.AddReal(index, ValueOf<double>(bytes));
    case CType::kTimestamp:
      return AddMoment(ValueOf<Timestamp>(bytes), index, rows);
    case CType::kWideChar:
      return AddUtf16(bytes, index, rows);
    default:
      // Drivers spell numbers in the user's locale, though never with thousands marks.
      if (column.is_spelled_number) std::ranges::replace(value, ',', '.');
      return rows.AddText(index, bytes);
  }
}

void AddWholeValue(const Handle& statement, size_t index, RowCollector& rows) {
  auto value = WholeValue(statement, index, static_cast<CType>(rows.columns()[index].wire_type));
  value ? AddValue(*value, index, rows) : rows.AddNull(index);
}

// One column's buffers for a block of rows.
struct BoundColumn {
  size_t width;
  Bytes values;
  Lengths lengths;
};

void AddBlockColumn(const Handle& statement, const Quirks& quirks, BoundColumn& bound, size_t index,
                    size_t count, RowCollector& rows) {
  const auto type = static_cast<CType>(rows.columns()[index].wire_type);
  const size_t room = bound.width - TerminatorBytes(type);
  for (size_t row = 0; row < count; ++row) {
    const Length length = bound.lengths.At(row, count);
    char* value = &bound.values[row * bound.width];
    if (length == kNullData) {
      rows.AddNull(index);
    } else if (HasFixedSize(type) || (length >= 0 && std::cmp_less_equal(length, room))) {
      AddValue({value, HasFixedSize(type) ? room : static_cast<size_t>(length)}, index, rows);
    } else if (quirks.refetches_in_blocks) {
      statement.Check(Library::Get().SetPos(statement.raw(), static_cast<Length>(row) + 1, 0, 0));
      AddWholeValue(statement, index, rows);
    } else {
      throw Error(ErrorKind::kData, "database.value_too_long",
                  fmt::format("a value of {} is longer than the driver said it could be",
                              rows.columns()[index].name))
          .Hint("cast the column to a CLOB or another long type with --query");
    }
  }
}

void FetchBlocks(const Handle& statement, const Quirks& quirks, RowCollector& rows) {
  constexpr size_t kBlockBytes = size_t{1} << 20;
  constexpr size_t kUsualLongValue = 512;
  constexpr int kRowStatusAttribute = 25;
  constexpr int kRowsFetchedAttribute = 26;
  constexpr int kRowArraySizeAttribute = 27;
  constexpr uint16_t kRowError = 5;
  const Library& sql = Library::Get();
  const auto width_of = [](const ResultColumn& c) {
    return c.wire_bytes != 0 ? c.wire_bytes : kUsualLongValue;
  };
  size_t row_bytes = 0;
  for (const ResultColumn& column : rows.columns()) row_bytes += width_of(column);
  const size_t block = std::clamp<size_t>(kBlockBytes / row_bytes, 1, 4096);

  Length fetched = 0;
  std::vector<uint16_t> statuses(block);
  statement.Check(
      sql.SetStmtAttr(statement.raw(), kRowArraySizeAttribute, static_cast<intptr_t>(block), 0));
  statement.Check(sql.SetStmtAttr(statement.raw(), kRowsFetchedAttribute,
                                  reinterpret_cast<intptr_t>(&fetched), 0));
  statement.Check(sql.SetStmtAttr(statement.raw(), kRowStatusAttribute,
                                  reinterpret_cast<intptr_t>(statuses.data()), 0));
  std::vector<BoundColumn> bound;
  for (const ResultColumn& column : rows.columns()) {
    const size_t width = width_of(column);
    BoundColumn& buffers =
        bound.emplace_back(BoundColumn{width, Bytes(width * block), Lengths(block)});
    statement.Check(sql.BindCol(statement.raw(), static_cast<Small>(bound.size()),
                                static_cast<CType>(column.wire_type), buffers.values.data(),
                                static_cast<Length>(width), buffers.lengths.Reset()));
  }
  while (statement.Check(sql.Fetch(statement.raw()))) {
    // A row that failed leaves the call a success.
    if (std::find(statuses.begin(), statuses.begin() + fetched, kRowError) !=
        statuses.begin() + fetched) {
      statement.Fail();
    }
    for (size_t index = 0; index < bound.size(); ++index) {
      AddBlockColumn(statement, quirks, bound[index], index, fetched, rows);
      bound[index].lengths.Reset();
    }
    rows.EndRows(fetched);
  }
}

}  // namespace

std::optional<std::string> WholeValue(const Handle& statement, size_t index, CType as) {
  std::string value;
  Lengths lengths(1);
  for (size_t room = 256;; room = std::max(room, value.size())) {
    const size_t known = value.size();
    const size_t offered = room + TerminatorBytes(as);
    value.resize(known + offered);
    const bool has_more = statement.Check(
        Library::Get().GetData(statement.raw(), static_cast<Small>(index + 1), as, &value[known],
                               static_cast<Length>(offered), lengths.Reset()));
    const Length remaining = has_more ? lengths.At(0, 1) : 0;
    if (remaining == kNullData) return std::nullopt;
    if (HasFixedSize(as)) return value;
    const bool is_last = remaining >= 0 && std::cmp_less_equal(remaining, room);
    value.resize(known + (is_last ? remaining : room));
    if (is_last) return value;
  }
}

void FetchRows(const Handle& statement, const Quirks& quirks, RowCollector& rows) {
  if (quirks.refetches_in_blocks || std::ranges::all_of(rows.columns(), [](const ResultColumn& c) {
        return c.wire_bytes != 0;
      })) {
    FetchBlocks(statement, quirks, rows);
    return;
  }
  while (statement.Check(Library::Get().Fetch(statement.raw()))) {
    for (size_t index = 0; index < rows.columns().size(); ++index)
      AddWholeValue(statement, index, rows);
    rows.EndRows(1);
  }
}

}  // namespace beehaul::database::odbc
