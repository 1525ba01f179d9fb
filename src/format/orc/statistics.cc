#include "format/orc/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "format/orc/decimal_text.h"

namespace beehaul::orc {
namespace {

enum class BoundSide { kLower, kUpper };

template <typename T>
bool LiesBeyond(const T& a, const T& b, BoundSide side) {
  return side == BoundSide::kLower ? a < b : b < a;
}

template <typename T>
void WidenBound(std::optional<T>& total, const std::optional<T>& part, BoundSide side) {
  if (total && (!part || LiesBeyond(*part, *total, side))) total = part;
}

template <typename Typed>
void WidenBounds(Typed& total, const Typed& part) {
  WidenBound(total.minimum, part.minimum, BoundSide::kLower);
  WidenBound(total.maximum, part.maximum, BoundSide::kUpper);
}

template <typename T>
void AddToSum(std::optional<T>& total, const std::optional<T>& part) {
  if (total && (!part || __builtin_add_overflow(*total, *part, &*total))) total.reset();
}

using OptionalText = std::optional<std::string>;

// Each side has either the extreme itself or a shortened bound, and the winner keeps its kind.
void WidenTextBound(OptionalText& exact, OptionalText& shortened, const OptionalText& part_exact,
                    const OptionalText& part_shortened, BoundSide side) {
  const OptionalText& ours = exact ? exact : shortened;
  const OptionalText& theirs = part_exact ? part_exact : part_shortened;
  if (ours && (!theirs || LiesBeyond(*theirs, *ours, side))) {
    exact = part_exact;
    shortened = part_shortened;
  }
}

using DecimalPair = std::pair<ScaledDecimal, ScaledDecimal>;

std::optional<DecimalPair> ParseBoth(const OptionalText& a, const OptionalText& b) {
  const std::optional<ScaledDecimal> first = DecimalOfText(a.value_or(""));
  const std::optional<ScaledDecimal> second = DecimalOfText(b.value_or(""));
  return first && second ? std::optional<DecimalPair>({*first, *second}) : std::nullopt;
}

void WidenDecimalBound(OptionalText& total, const OptionalText& part, BoundSide side) {
  const std::optional<DecimalPair> both = ParseBoth(total, part);
  if (!both) {
    total.reset();
    return;
  }
  auto [ours, theirs] = *both;
  if (!MatchScales(ours, theirs)) {
    // The coarser one overflowed, so it is the further from zero.
    ours.unscaled = ours.scale < theirs.scale ? both->first.unscaled : 0;
    theirs.unscaled = theirs.scale < ours.scale ? both->second.unscaled : 0;
  }
  if (LiesBeyond(theirs.unscaled, ours.unscaled, side)) total = part;
}

void MergeTyped(std::monostate& /*total*/, const std::monostate& /*part*/) {}

void MergeTyped(IntegerStatistics& total, const IntegerStatistics& part) {
  WidenBounds(total, part);
  AddToSum(total.sum, part.sum);
}

void MergeTyped(DoubleStatistics& total, const DoubleStatistics& part) {
  const auto unordered = [](const DoubleStatistics& side) {
    return std::isnan(side.minimum.value_or(0)) || std::isnan(side.maximum.value_or(0));
  };
  if (unordered(total) || unordered(part)) {
    total.maximum = std::numeric_limits<double>::infinity();
    total.minimum = -std::numeric_limits<double>::infinity();
  }
  WidenBounds(total, part);
  total.sum = total.sum && part.sum ? std::optional(*total.sum + *part.sum) : std::nullopt;
}

void MergeTyped(StringStatistics& total, const StringStatistics& part) {
  WidenTextBound(total.minimum, total.lower_bound, part.minimum, part.lower_bound,
                 BoundSide::kLower);
  WidenTextBound(total.maximum, total.upper_bound, part.maximum, part.upper_bound,
                 BoundSide::kUpper);
  AddToSum(total.sum, part.sum);
}

void MergeTyped(BooleanStatistics& total, const BooleanStatistics& part) {
  AddToSum(total.true_count, part.true_count);
}

void MergeTyped(DecimalStatistics& total, const DecimalStatistics& part) {
  WidenDecimalBound(total.minimum, part.minimum, BoundSide::kLower);
  WidenDecimalBound(total.maximum, part.maximum, BoundSide::kUpper);
  std::optional<DecimalPair> sums = ParseBoth(total.sum, part.sum);
  total.sum.reset();
  if (!sums) return;
  auto& [sum, more] = *sums;
  if (MatchScales(sum, more) &&
      !__builtin_add_overflow(sum.unscaled, more.unscaled, &sum.unscaled)) {
    total.sum = DecimalText(sum);
  }
}

void MergeTyped(DateStatistics& total, const DateStatistics& part) { WidenBounds(total, part); }

void MergeTyped(BinaryStatistics& total, const BinaryStatistics& part) {
  AddToSum(total.sum, part.sum);
}

void MergeTyped(TimestampStatistics& total, const TimestampStatistics& part) {
  WidenBounds(total, part);
  WidenBound(total.minimum_utc, part.minimum_utc, BoundSide::kLower);
  WidenBound(total.maximum_utc, part.maximum_utc, BoundSide::kUpper);
  // Without these, readers allow for the whole millisecond.
  total.minimum_nanos.reset();
  total.maximum_nanos.reset();
}

void MergeTyped(CollectionStatistics& total, const CollectionStatistics& part) {
  WidenBound(total.minimum_children, part.minimum_children, BoundSide::kLower);
  WidenBound(total.maximum_children, part.maximum_children, BoundSide::kUpper);
  AddToSum(total.total_children, part.total_children);
}

}  // namespace

void MergeStatistics(ColumnStatistics& total, const ColumnStatistics& part) {
  if (total.values == 0) {
    total.typed = part.typed;
  } else if (part.values != 0) {
    std::visit(
        [&part]<typename Typed>(Typed& typed) {
          const Typed* same = std::get_if<Typed>(&part.typed);
          MergeTyped(typed, same != nullptr ? *same : Typed());
        },
        total.typed);
  }
  total.values += part.values;
  if (total.has_null != true && part.has_null != false) total.has_null = part.has_null;
  AddToSum(total.bytes_on_disk, part.bytes_on_disk);
}

}  // namespace beehaul::orc
