#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace beehaul::orc {

// ORC's statistics messages, field for field. What a file leaves out stays unset, so statistics
// that are read and written again say the same.

struct IntegerStatistics {
  std::optional<int64_t> minimum, maximum, sum;
};

struct DoubleStatistics {
  std::optional<double> minimum, maximum, sum;
};

struct StringStatistics {
  std::optional<std::string> minimum, maximum;
  std::optional<int64_t> sum;  // of lengths in bytes
  // Java writes these instead of a minimum or maximum that is longer than 1,024 bytes.
  std::optional<std::string> lower_bound, upper_bound;
};

struct BooleanStatistics {
  std::optional<uint64_t> true_count;
};

struct DecimalStatistics {
  std::optional<std::string> minimum, maximum, sum;  // as text: "-12.5"
};

struct DateStatistics {
  std::optional<int32_t> minimum, maximum;
};

struct BinaryStatistics {
  std::optional<int64_t> sum;
};

// In milliseconds from 1970.
struct TimestampStatistics {
  std::optional<int64_t> minimum, maximum;  // the older pair
  std::optional<int64_t> minimum_utc, maximum_utc;
  std::optional<int32_t> minimum_nanos, maximum_nanos;  // below the millisecond, plus one
};

struct CollectionStatistics {
  std::optional<uint64_t> minimum_children, maximum_children, total_children;
};

struct ColumnStatistics {
  uint64_t values = 0;  // NULLs do not count
  std::optional<bool> has_null;
  std::optional<uint64_t> bytes_on_disk;
  std::variant<std::monostate, IntegerStatistics, DoubleStatistics, StringStatistics,
               BooleanStatistics, DecimalStatistics, DateStatistics, BinaryStatistics,
               TimestampStatistics, CollectionStatistics>
      typed;
};

// Makes `total` describe the rows of both. A bound or sum is dropped if it overflows, or if a side
// that has values lacks it.
void MergeStatistics(ColumnStatistics& total, const ColumnStatistics& part);

}  // namespace beehaul::orc
