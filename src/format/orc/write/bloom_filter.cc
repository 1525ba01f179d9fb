#include "format/orc/write/bloom_filter.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace beehaul::orc {
namespace {

// Thomas Wang's integer hash, but with right shifts that keep the sign.
uint64_t WangHash(uint64_t key) {
  const auto fold = [&key](int bits) { key ^= static_cast<int64_t>(key) >> bits; };
  key = ~key + (key << 21);
  fold(24);
  key *= 265;
  fold(14);
  key *= 21;
  fold(28);
  return key + (key << 31);
}

// Hive's 64-bit form of Murmur3: one lane of the 128-bit hash.
uint64_t MurmurHash(std::string_view bytes) {
  constexpr uint64_t kSeed = 104729;
  uint64_t hash = kSeed;
  for (size_t i = 0; i < bytes.size(); i += 8) {
    uint64_t word = 0;
    const size_t taken = bytes.copy(reinterpret_cast<char*>(&word), 8, i);
    hash ^= std::rotl(word * 0x87c37b91114253d5, 31) * 0x4cf5ad432745937f;
    if (taken == 8) hash = (std::rotl(hash, 27) * 5) + 0x52dce729;
  }
  hash ^= bytes.size();
  hash = (hash ^ (hash >> 33)) * 0xff51afd7ed558ccd;
  hash = (hash ^ (hash >> 33)) * 0xc4ceb9fe1a85ec53;
  return hash ^ (hash >> 33);
}

}  // namespace

void BloomFilter::Add(int64_t value) { AddHash(WangHash(value)); }

void BloomFilter::Add(double value) {
  constexpr int64_t kJavaNan = 0x7ff8000000000000;
  Add(std::isnan(value) ? kJavaNan : std::bit_cast<int64_t>(value));
  // A query for either zero must find both.
  if (value == 0) Add(std::bit_cast<int64_t>(-value));
}

void BloomFilter::Add(std::string_view value) { AddHash(MurmurHash(value)); }

void BloomFilter::Merge(const BloomFilter& other) {
  for (size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
}

void BloomFilter::Saturate() { words_.assign(words_.size(), ~uint64_t{0}); }

void BloomFilter::AddHash(uint64_t hash) {
  const auto bits = static_cast<uint32_t>(words_.size() * 64);
  auto combined = static_cast<uint32_t>(hash);
  for (int i = 0; i < kHashCount; ++i) {
    combined += static_cast<uint32_t>(hash >> 32);
    const uint32_t bit = (combined >> 31 != 0 ? ~combined : combined) % bits;
    words_[bit / 64] |= uint64_t{1} << (bit % 64);
  }
}

}  // namespace beehaul::orc
