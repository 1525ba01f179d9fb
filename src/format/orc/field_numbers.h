#pragma once

#include <cstdint>

// The fields of ORC's protocol buffer messages.
namespace beehaul::orc::field {

namespace postscript {
inline constexpr uint32_t kFooterLength = 1, kCompression = 2, kBufferSize = 3, kVersion = 4,
                          kMetadataLength = 5, kWriterVersion = 6, kMagic = 8000;
}
namespace footer {
inline constexpr uint32_t kHeaderLength = 1, kContentLength = 2, kStripes = 3, kTypes = 4,
                          kUserMetadata = 5, kRows = 6, kStatistics = 7, kIndexStride = 8,
                          kWriter = 9, kEncryption = 10, kCalendar = 11, kSoftware = 12;
}
namespace stripe {
inline constexpr uint32_t kOffset = 1, kIndexLength = 2, kDataLength = 3, kFooterLength = 4,
                          kRows = 5;
}
namespace type {
inline constexpr uint32_t kKind = 1, kSubtypes = 2, kFieldNames = 3, kMaximumLength = 4,
                          kPrecision = 5, kScale = 6, kAttributes = 7;
}
namespace user_metadata {
inline constexpr uint32_t kName = 1, kValue = 2;
}
namespace metadata {
inline constexpr uint32_t kStripeStatistics = 1;
inline constexpr uint32_t kColumnStatistics = 1;  // within each of those
}  // namespace metadata
namespace stripe_footer {
inline constexpr uint32_t kStreams = 1, kEncodings = 2, kZone = 3;
}
namespace stream {
inline constexpr uint32_t kKind = 1, kColumn = 2, kLength = 3;
}
namespace encoding {
inline constexpr uint32_t kKind = 1, kDictionarySize = 2, kBloomEncoding = 3;
}
namespace row_index {
inline constexpr uint32_t kEntries = 1;
inline constexpr uint32_t kPositions = 1, kStatistics = 2;  // within each entry
}  // namespace row_index
namespace bloom {
inline constexpr uint32_t kFilters = 1;
inline constexpr uint32_t kHashCount = 1, kWords = 2, kUtf8Bits = 3;  // within each filter
}  // namespace bloom
// Within each typed message, fields count from 1 in the order that statistics.h lists them.
namespace statistics {
inline constexpr uint32_t kValues = 1, kInteger = 2, kDouble = 3, kString = 4, kBoolean = 5,
                          kDecimal = 6, kDate = 7, kBinary = 8, kTimestamp = 9, kHasNull = 10,
                          kBytesOnDisk = 11, kCollection = 12;
}

}  // namespace beehaul::orc::field
