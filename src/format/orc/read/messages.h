#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "format/orc/file_reader.h"
#include "format/orc/metadata.h"

// Parses and checks ORC's protocol buffer messages, once they are decompressed.
namespace beehaul::orc {

inline constexpr size_t kMaxColumns = 100'000;  // nested ones count

struct SectionLengths {
  uint64_t footer = 0;
  uint64_t metadata = 0;
};

// False if the bytes are no postscript.
bool ParsePostscript(std::string_view bytes, FileTail& tail, SectionLengths& lengths);
// Stripes must lie in order before `stripes_end`.
void ParseFooter(std::string_view bytes, uint64_t stripes_end, FileTail& tail);
std::vector<StripeStatistics> ParseMetadata(std::string_view bytes, const FileTail& tail);
StripeFooter ParseStripeFooter(std::string_view bytes, const StripeInformation& stripe,
                               size_t columns);

// Parts of the above.
ColumnStatistics ParseStatistics(std::string_view bytes);
void ParseTypes(const std::vector<std::string_view>& messages, FileTail& tail);

}  // namespace beehaul::orc
