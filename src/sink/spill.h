#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "base/os/file.h"
#include "beehaul/batch.h"

namespace beehaul {

// Batches parked, compressed, in a temporary file that is made on first use. The format lives no
// longer than the process. Safe from many threads at once.
class Spill {
 public:
  struct Ticket {
    uint64_t offset;
    uint64_t stored_bytes;
    uint64_t bytes;
  };

  Ticket Put(const Batch& batch);
  Batch Get(const Ticket& ticket) const;

 private:
  std::mutex mutex_;
  std::unique_ptr<os::ScratchFile> file_;
  uint64_t size_ = 0;
};

}  // namespace beehaul
