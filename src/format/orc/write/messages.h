#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "format/orc/metadata.h"
#include "format/orc/write/bloom_filter.h"
#include "format/orc/write/file_plan.h"

// A file's protocol buffer messages, before compression.
namespace beehaul::orc {

struct IndexEntry {
  std::vector<uint64_t> positions;
  ColumnStatistics statistics;
};

std::string RowIndexMessage(std::span<const IndexEntry> entries);
std::string BloomIndexMessage(std::span<const BloomFilter* const> filters, StreamKind kind);
std::string StripeFooterMessage(const StripeFooter& footer);

// The file's metadata section is these, one for each stripe, end to end.
std::string StripeStatisticsEntry(const StripeStatistics& statistics);

std::string FooterMessage(const FilePlan& plan, std::span<const StripeInformation> stripes,
                          std::span<const ColumnStatistics> statistics);
std::string PostscriptMessage(const FilePlan& plan, uint64_t footer_length,
                              uint64_t metadata_length);

}  // namespace beehaul::orc
