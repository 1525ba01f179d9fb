#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "beehaul/batch.h"

namespace beehaul {

// A row of one of several batches.
struct RowRef {
  uint32_t source;
  uint32_t row;
};

// Copies the rows named, in that order. The result shares no memory with the sources, so holding it
// does not hold them.
Column Gather(const Type& type, std::span<const Column* const> sources,
              std::span<const RowRef> rows);
// The result has no origins.
Batch Gather(const Schema& schema, std::span<const Batch* const> sources,
             std::span<const RowRef> rows);

// Without the rows in `dropped`, which are in order and distinct. Origins follow their rows.
Batch WithoutRows(const Schema& schema, const Batch& batch, std::span<const size_t> dropped);

Column NullColumn(const Type& type, size_t rows);

// The bytes of a batch's values, text included.
size_t MemoryOf(const Batch& batch);

}  // namespace beehaul
