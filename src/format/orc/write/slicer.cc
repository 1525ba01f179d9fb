#include "format/orc/write/slicer.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace beehaul::orc {
namespace {

// Keeps a slice's working arrays in cache, whatever the index stride.
constexpr size_t kMostSliceRows = 10'000;

uint64_t WeighColumn(const Type& type, const Column& column, size_t begin, size_t end) {
  const uint64_t rows = end - begin;
  if (rows == 0) return 0;
  uint64_t weight = rows * sizeof(int64_t);
  switch (StorageOf(type)) {
    case Storage::kText:
      for (size_t row = begin; row < end; ++row) weight += column.texts[row].size();
      if (type.kind == TypeKind::kChar) weight += rows * type.length;
      [[fallthrough]];
    case Storage::kWideDecimal:
    case Storage::kTimestamp:
      return weight + (rows * sizeof(int64_t));
    case Storage::kRepeated:
      begin = column.offsets[begin];
      end = column.offsets[end];
      break;
    default:
      break;
  }
  for (size_t i = 0; i < type.children.size(); ++i) {
    weight += WeighColumn(type.children[i].type, column.children[i], begin, end);
  }
  return weight;
}

}  // namespace

Slicer::Slicer(const FilePlan& plan, uint64_t most_weight)
    : plan_(plan),
      most_weight_(most_weight),
      group_size_(plan.options.index_stride != 0 ? plan.options.index_stride : kMostSliceRows) {}

std::optional<Slice> Slicer::Take(BatchRows& rows) {
  size_t count =
      std::min({rows.end - rows.begin, kMostSliceRows - slice_.rows, group_size_ - group_rows_});
  const uint64_t room = most_weight_ - slice_.weight;
  uint64_t weight = Weigh(rows, count);
  if (weight > room) {
    count = *std::ranges::partition_point(std::views::iota(size_t{1}, count + 1),
                                          [&](size_t some) { return Weigh(rows, some) < room; });
    weight = Weigh(rows, count);
  }
  slice_.parts.push_back({rows.batch, rows.begin, rows.begin + count});
  slice_.rows += count;
  slice_.weight += weight;
  rows.begin += count;
  group_rows_ += count;
  if (group_rows_ == group_size_) return EndGroup();
  if (slice_.rows < kMostSliceRows && slice_.weight < most_weight_) return std::nullopt;
  return std::exchange(slice_, {});
}

Slice Slicer::EndGroup() {
  group_rows_ = 0;
  slice_.ends_group = true;
  return std::exchange(slice_, {});
}

uint64_t Slicer::Weigh(const BatchRows& rows, size_t count) const {
  uint64_t weight = 0;
  for (size_t i = 0; i < plan_.root.children.size(); ++i) {
    weight += WeighColumn(plan_.root.children[i].type, rows.batch->columns[i], rows.begin,
                          rows.begin + count);
  }
  return weight;
}

}  // namespace beehaul::orc
