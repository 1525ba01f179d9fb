#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace beehaul::orc {

// The filter of one row group, hashed exactly as ORC's readers look values up.
class BloomFilter {
 public:
  // Four hashes and 6.24 bits for each value let one absent value in twenty through.
  static constexpr int kHashCount = 4;

  BloomFilter() = default;
  explicit BloomFilter(uint32_t values) : words_((uint64_t{values} * 624 / 6400) + 1) {}

  void Add(int64_t value);
  void Add(double value);
  void Add(std::string_view value);
  // `other` has the same size.
  void Merge(const BloomFilter& other);

  // From now on every value may be present.
  void Saturate();

  const std::vector<uint64_t>& words() const { return words_; }
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(uint64_t)};
  }

 private:
  void AddHash(uint64_t hash);

  std::vector<uint64_t> words_;
};

}  // namespace beehaul::orc
