#include <bit>

#include "format/orc/field_numbers.h"
#include "format/orc/read/field_reader.h"
#include "format/orc/read/messages.h"

namespace beehaul::orc {
namespace {

// Stands for a member that is a plain int32, where the other signed ones are zigzag.
struct PlainInt32 {
  std::optional<int32_t>& member;
};

void Assign(const WireField& from, std::optional<int64_t>& to) { to = from.Zigzag(); }
void Assign(const WireField& from, std::optional<uint64_t>& to) { to = from.Unsigned(); }
void Assign(const WireField& from, std::optional<std::string>& to) { to = from.Text(); }
void Assign(const WireField& from, std::vector<uint64_t>& to) { from.AppendTo(to); }
void Assign(const WireField& from, std::optional<int32_t>& to) {
  to = static_cast<int32_t>(from.Zigzag());
}
void Assign(const WireField& from, PlainInt32 to) {
  to.member = static_cast<int32_t>(from.Unsigned());
}
void Assign(const WireField& from, std::optional<double>& to) {
  to = std::bit_cast<double>(from.Fixed64());
}

// The members are fields 1, 2, 3 and so on.
template <typename... Members>
void ParseMembers(const WireField& message, Members&&... members) {
  ForEachField(message.Text(), [&](const WireField& member) {
    uint32_t number = 0;
    ((++number == member.number() ? Assign(member, members) : void()), ...);
  });
}

template <typename Typed>
void ParseBoundsAndSum(const WireField& message, ColumnStatistics& statistics) {
  auto& typed = statistics.typed.emplace<Typed>();
  ParseMembers(message, typed.minimum, typed.maximum, typed.sum);
}

void ParseStatisticsField(const WireField& part, ColumnStatistics& statistics) {
  namespace id = field::statistics;
  switch (part.number()) {
    case id::kValues:
      statistics.values = part.Unsigned();
      return;
    case id::kHasNull:
      statistics.has_null = part.Unsigned() != 0;
      return;
    case id::kBytesOnDisk:
      statistics.bytes_on_disk = part.Unsigned();
      return;
    case id::kInteger:
      return ParseBoundsAndSum<IntegerStatistics>(part, statistics);
    case id::kDouble:
      return ParseBoundsAndSum<DoubleStatistics>(part, statistics);
    case id::kDecimal:
      return ParseBoundsAndSum<DecimalStatistics>(part, statistics);
    case id::kBinary:
      return ParseMembers(part, statistics.typed.emplace<BinaryStatistics>().sum);
    case id::kString: {
      auto& text = statistics.typed.emplace<StringStatistics>();
      return ParseMembers(part, text.minimum, text.maximum, text.sum, text.lower_bound,
                          text.upper_bound);
    }
    case id::kBoolean: {
      std::vector<uint64_t> counts;
      ParseMembers(part, counts);
      auto& flags = statistics.typed.emplace<BooleanStatistics>();
      if (!counts.empty()) flags.true_count = counts[0];
      return;
    }
    case id::kDate: {
      auto& days = statistics.typed.emplace<DateStatistics>();
      return ParseMembers(part, days.minimum, days.maximum);
    }
    case id::kTimestamp: {
      auto& times = statistics.typed.emplace<TimestampStatistics>();
      return ParseMembers(part, times.minimum, times.maximum, times.minimum_utc, times.maximum_utc,
                          PlainInt32{times.minimum_nanos}, PlainInt32{times.maximum_nanos});
    }
    case id::kCollection: {
      auto& sizes = statistics.typed.emplace<CollectionStatistics>();
      return ParseMembers(part, sizes.minimum_children, sizes.maximum_children,
                          sizes.total_children);
    }
    default:
      return;
  }
}

}  // namespace

ColumnStatistics ParseStatistics(std::string_view bytes) {
  ColumnStatistics statistics;
  ForEachField(bytes, [&](const WireField& part) { ParseStatisticsField(part, statistics); });
  return statistics;
}

}  // namespace beehaul::orc
