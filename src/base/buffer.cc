#include "beehaul/buffer.h"

#include <array>
#include <bit>
#include <mutex>
#include <new>

namespace beehaul::detail {
namespace {

#ifdef __SANITIZE_ADDRESS__
// Recycling would hide overruns and stale pointers from the sanitizer.
constexpr size_t kSmallestRecycled = ~size_t{0};
#else
constexpr size_t kSmallestRecycled = size_t{4} << 10;
#endif
constexpr size_t kMostKept = size_t{48} << 20;

// Idle blocks by size: four sizes for each power of two. Each block's first word links to the next.
struct Shelves {
  std::mutex mutex;
  std::array<void*, 256> heads{};
  size_t kept = 0;
};

// Never destroyed, since a static Buffer may outlive it.
Shelves& TheShelves() {
  static auto* shelves = new Shelves;
  return *shelves;
}

unsigned StepBits(size_t bytes) { return std::bit_width(bytes) - 3; }
size_t ShelfOf(size_t bytes) {
  return (size_t{StepBits(bytes)} * 4) + ((bytes >> StepBits(bytes)) & 3);
}
void*& NextOf(void* block) { return *static_cast<void**>(block); }

// Makes room among the idle blocks, largest first, so that sizes no longer in use do not stay.
void Evict(Shelves& shelves, size_t needed) {
  for (size_t shelf = shelves.heads.size(); shelf-- > 0 && shelves.kept + needed > kMostKept;) {
    while (shelves.heads[shelf] != nullptr && shelves.kept + needed > kMostKept) {
      void* block = std::exchange(shelves.heads[shelf], NextOf(shelves.heads[shelf]));
      shelves.kept -= (4 + (shelf & 3)) << (shelf / 4);
      ::operator delete(block);
    }
  }
}

}  // namespace

void* AcquireBlock(size_t& bytes) {
  if (bytes >= kSmallestRecycled) {
    const size_t step = size_t{1} << StepBits(bytes);
    bytes = (bytes + step - 1) & ~(step - 1);
    Shelves& shelves = TheShelves();
    const std::scoped_lock lock(shelves.mutex);
    if (void*& head = shelves.heads[ShelfOf(bytes)]; head != nullptr) {
      shelves.kept -= bytes;
      return std::exchange(head, NextOf(head));
    }
  }
  return ::operator new(bytes);
}

void ReleaseBlock(void* block, size_t bytes) noexcept {
  if (bytes < kSmallestRecycled || bytes > kMostKept / 2) {
    ::operator delete(block);
    return;
  }
  Shelves& shelves = TheShelves();
  const std::scoped_lock lock(shelves.mutex);
  Evict(shelves, bytes);
  NextOf(block) = std::exchange(shelves.heads[ShelfOf(bytes)], block);
  shelves.kept += bytes;
}

}  // namespace beehaul::detail
