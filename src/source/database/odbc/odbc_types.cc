#include "source/database/odbc/odbc_types.h"

#include <array>

namespace beehaul::database::odbc {
namespace {

enum class SqlType : int16_t {
  kChar = 1,
  kNumeric = 2,
  kDecimal = 3,
  kInteger = 4,
  kSmallint = 5,
  kFloat = 6,
  kReal = 7,
  kDouble = 8,
  kVarchar = 12,
  kDb2Boolean = 16,
  kDate = 91,
  kTime = 92,
  kTimestamp = 93,
  kBinary = -2,
  kVarbinary = -3,
  kLongBinary = -4,
  kBigint = -5,
  kTinyint = -6,
  kBit = -7,
  kWideChar = -8,
  kWideVarchar = -9,
  kDb2Graphic = -95,
  kDb2Vargraphic = -96,
  kDb2Blob = -98,
  kDb2Decfloat = -360,
};

struct Reported {
  SqlType type{};
  Length size = 0;
  Small digits = 0;
  bool is_unsigned = false;
  std::string type_name;
};

// Room for any number or time as text; Oracle's numbers reach 10 to the power 126.
constexpr size_t kShortTextBytes = 192;
constexpr Length kLongestBound = 8192;

ResultColumn Fixed(TypeKind kind, CType as, size_t bytes) {
  return {.type = {kind}, .as_text = false, .wire_type = static_cast<int>(as), .wire_bytes = bytes};
}

ResultColumn Spelled(Type type, size_t bytes = kShortTextBytes) {
  return {.type = std::move(type),
          .wire_type = static_cast<int>(CType::kChar),
          .wire_bytes = bytes,
          .is_spelled_number = true};
}

ResultColumn Characters(Type type, Length size, const Quirks& quirks) {
  // Four bytes hold any character in either encoding, and the terminator.
  return {
      .type = std::move(type),
      .wire_type = static_cast<int>(quirks.narrow_text_is_utf8 ? CType::kChar : CType::kWideChar),
      .wire_bytes = size > 0 && size <= kLongestBound ? static_cast<size_t>(4 * (size + 1)) : 0};
}

ResultColumn Octets(Length size) {
  return {.type = {TypeKind::kBinary},
          .wire_type = static_cast<int>(CType::kBinary),
          .wire_bytes = size > 0 && size <= kLongestBound ? static_cast<size_t>(size) : 0};
}

ResultColumn Moment(TypeKind kind, const Reported& column, const Quirks& quirks) {
  constexpr int kStructDigits = 9;
  if (!quirks.moments_as_text && column.digits <= kStructDigits)
    return Fixed(kind, CType::kTimestamp, sizeof(Timestamp));
  ResultColumn spelled = Spelled({kind}, 40);
  spelled.cast = quirks.moment_cast;
  return spelled;
}

ResultColumn FetchPlan(const Reported& column, const Quirks& quirks) {
  switch (column.type) {
    case SqlType::kBit:
    case SqlType::kDb2Boolean:
      return Fixed(TypeKind::kBoolean, CType::kShort, 2);
    case SqlType::kTinyint:
      return Fixed(column.is_unsigned ? TypeKind::kSmallint : TypeKind::kTinyint, CType::kLong, 4);
    case SqlType::kSmallint:
      return Fixed(column.is_unsigned ? TypeKind::kInt : TypeKind::kSmallint, CType::kLong, 4);
    case SqlType::kInteger:
      return column.is_unsigned ? Spelled({TypeKind::kBigint}, 24)
                                : Fixed(TypeKind::kInt, CType::kLong, 4);
    case SqlType::kBigint:
      return column.is_unsigned ? Spelled(Type::Decimal(20, 0), 24)
                                : Fixed(TypeKind::kBigint, CType::kBigint, 8);
    case SqlType::kReal:
      return Fixed(TypeKind::kFloat, CType::kFloat, 4);
    case SqlType::kFloat:
    case SqlType::kDouble:
      return quirks.numbers_may_be_unsized && !column.type_name.starts_with("BINARY_")
                 ? Spelled({})
                 : Fixed(TypeKind::kDouble, CType::kDouble, 8);
    case SqlType::kNumeric:
    case SqlType::kDecimal: {
      const auto type = ExactDecimal(static_cast<int>(column.size), column.digits);
      return type ? Spelled(*type, 48) : Spelled({});
    }
    case SqlType::kDb2Decfloat:
    case SqlType::kTime:
      return Spelled({});
    case SqlType::kDate:
      return Moment(quirks.dates_have_times ? TypeKind::kTimestamp : TypeKind::kDate, column,
                    quirks);
    case SqlType::kTimestamp:
      return Moment(TypeKind::kTimestamp, column, quirks);
    case SqlType::kBinary:
    case SqlType::kVarbinary:
      return Octets(column.size);
    case SqlType::kLongBinary:
    case SqlType::kDb2Blob:
      return Octets(0);
    case SqlType::kChar:
    case SqlType::kWideChar:
    case SqlType::kDb2Graphic:
      return Characters(TextType(true, column.size), column.size, quirks);
    case SqlType::kVarchar:
    case SqlType::kWideVarchar:
    case SqlType::kDb2Vargraphic:
      return Characters(quirks.lengths_are_declared ? TextType(false, column.size) : Type(),
                        column.size, quirks);
    default:
      return Characters({}, 0, quirks);
  }
}

}  // namespace

std::vector<ResultColumn> DescribeColumns(const Handle& statement, const Quirks& quirks) {
  constexpr Small kUnsignedField = 8;
  constexpr Small kTypeNameField = 14;
  const Library& sql = Library::Get();
  Small count = 0;
  statement.Check(sql.NumResultCols(statement.raw(), &count));
  std::vector<ResultColumn> columns;
  for (Small number = 1; number <= count; ++number) {
    // Lengths start at zero, since some drivers fill only their lower half.
    Reported reported;
    std::array<char, 1024> name{};
    std::array<char, 128> type_name{};
    Small type = 0;
    Small ignored = 0;
    Length is_unsigned = 0;
    statement.Check(sql.DescribeCol(statement.raw(), number, name.data(), name.size(), &ignored,
                                    &type, &reported.size, &reported.digits, &ignored));
    statement.Check(sql.ColAttribute(statement.raw(), number, kUnsignedField, nullptr, 0, nullptr,
                                     &is_unsigned));
    statement.Check(sql.ColAttribute(statement.raw(), number, kTypeNameField, type_name.data(),
                                     type_name.size(), &ignored, nullptr));
    reported.type = static_cast<SqlType>(type);
    reported.is_unsigned = is_unsigned != 0;
    reported.type_name = type_name.data();
    columns.emplace_back(FetchPlan(reported, quirks)).name = name.data();
  }
  return columns;
}

}  // namespace beehaul::database::odbc
