#pragma once

#include <cstdint>
#include <vector>

#include "format/orc/write/slice.h"

namespace beehaul::orc {

// How much room some encoded slices take, were they to make one stripe.
class Footprint {
 public:
  struct Sizes {
    uint64_t stored = 0;  // in the file, roughly
    uint64_t held = 0;    // in memory, at most, until the stripe is written
  };

  explicit Footprint(size_t columns) : columns_(columns) {}

  void Add(const EncodedSlice& slice);
  void Add(const Footprint& other);
  Sizes Total() const;

 private:
  struct OfColumn {
    Sizes pieces;
    Sizes dictionaries;
    // One slice without a dictionary means that all the others must be spelled out.
    bool spelled_out = false;
    uint64_t dictionary_text = 0;
  };

  std::vector<OfColumn> columns_;
};

}  // namespace beehaul::orc
