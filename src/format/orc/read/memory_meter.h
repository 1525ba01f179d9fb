#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "format/orc/damage.h"

namespace beehaul::orc {

// Counts memory before it is asked for, since the amounts come from the file. Safe from any thread.
class MemoryMeter {
 public:
  // `use` names what the memory is for, as the subject of "would take".
  MemoryMeter(uint64_t limit, const char* use) : limit_(limit), use_(use) {}

  void Charge(uint64_t count, size_t bytes_each) {
    if (count <= limit_ && (used_ += count * bytes_each) <= limit_) return;
    throw Error(ErrorKind::kData, kDamagedFile,
                std::string("the ORC file is damaged or past a limit: ") + use_ +
                    " would take more than " + std::to_string(limit_ >> 20) + " MiB");
  }
  void Reset() { used_ = 0; }

 private:
  uint64_t limit_;
  const char* use_;
  std::atomic<uint64_t> used_ = 0;
};

}  // namespace beehaul::orc
