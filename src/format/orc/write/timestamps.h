#pragma once

#include <cstdint>

namespace beehaul::orc {

// The first writer divided milliseconds by 1,000, which rounds a time before 1970 up. Readers undo
// that, so every writer has to do it.
inline bool IsStoredRoundedUp(int64_t seconds, int32_t nanos) {
  return seconds < 0 && nanos >= 1'000'000;
}

// Two or more trailing zeros are dropped; the low three bits say how many, less one.
inline int64_t StoredNanos(int32_t nanos) {
  if (nanos == 0) return 0;
  if (nanos % 100 != 0) return int64_t{nanos} * 8;
  int zeros = 1;
  for (nanos /= 100; nanos % 10 == 0 && zeros < 7; nanos /= 10) ++zeros;
  return int64_t{nanos} * 8 + zeros;
}

}  // namespace beehaul::orc
