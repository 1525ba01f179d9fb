#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "beehaul/buffer.h"
#include "beehaul/schema.h"

namespace beehaul {

__extension__ using Int128 = __int128;

/// Which of a Column's arrays hold the values of a type.
enum class Storage : uint8_t {
  kInteger,      ///< `integers`: boolean (0, 1), integers, date, unscaled decimals to 18 digits
  kWideDecimal,  ///< `wide_decimals`, unscaled
  kReal,         ///< `reals`; a float is held as the double of equal value
  kText,         ///< `texts`: UTF-8, or any bytes for binary. char values are not padded
  kTimestamp,    ///< `integers` (seconds, rounded down) and `nanos` (0 to 999,999,999)
  kStruct,       ///< `children`, each as long as the column and NULL where it is NULL
  kRepeated,     ///< list and map: row i is rows [offsets[i], offsets[i + 1]) of `children`
  kUnion,        ///< `integers` picks the child; each is as long as the column, NULL if not picked
};

Storage StorageOf(const Type& type);

/// The values of one column of a batch. Every row has a slot; a NULL's slot holds zero or is empty.
///
/// Dates count days, and timestamps seconds, from 1970-01-01 00:00:00 in the proleptic Gregorian
/// calendar. They are wall-clock readings, in no time zone.
struct Column {
  size_t size = 0;
  /// One byte for each row, 1 for a value and 0 for NULL; may be empty when no row is NULL.
  Buffer<uint8_t> present;
  Buffer<int64_t> integers;
  Buffer<Int128> wide_decimals;
  Buffer<double> reals;
  Buffer<int32_t> nanos;
  /// Views into memory that `text_owners` keeps alive, so text is not copied on its way from the
  /// input to the encoder. kBufferPadding bytes after each view are readable, empty ones included.
  Buffer<std::string_view> texts;
  std::vector<std::shared_ptr<const void>> text_owners;
  Buffer<int64_t> offsets;
  std::vector<Column> children;

  bool IsNull(size_t row) const { return !present.empty() && present[row] == 0; }
};

/// An empty text that may be read past its end, for the slots of NULLs.
std::string_view EmptyText();

/// Where a row came from.
struct RowOrigin {
  std::string source;  ///< a file or table, as the user named it
  uint64_t line = 0;   ///< from 1: the line on which the row starts, or the row's number
  bool has_lines = false;
  std::string record;  ///< the row's original bytes with its line end, where it was text
};

/// Asked only when a row is refused, so an implementation may take a while to find it.
class RowOrigins {
 public:
  virtual ~RowOrigins() = default;
  virtual RowOrigin Locate(size_t row) const = 0;
};

/// A row that cannot be stored as it is.
struct Reject {
  RowOrigin origin;
  std::string column;  ///< empty when the row as a whole is at fault
  std::string text;    ///< the offending value
  std::string code;    ///< the Error's code, should this row stop the job
  std::string reason;
  std::string hint;
};

/// Some rows, column by column. The schema travels beside the batch, not in it.
struct Batch {
  size_t rows = 0;
  std::vector<Column> columns;
  std::shared_ptr<const RowOrigins> origins;
  /// Input rows among these that could not be read, in input order. They are not in `columns`.
  std::vector<Reject> rejects;
};

}  // namespace beehaul
