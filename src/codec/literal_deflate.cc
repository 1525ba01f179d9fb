#include "codec/literal_deflate.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

// One final block with a code of its own, as RFC 1951, section 3.2.7, lays it out.
namespace beehaul {
namespace {

constexpr int kEndOfBlock = 256;
constexpr int kLiteralSymbols = 257;
// One under the format's limit, so that four codes and a part of a byte fit in a word.
constexpr int kLongestCode = 14;

template <typename T>
using BySymbol = std::array<T, kLiteralSymbols>;

// Lowest bit first. Each Flush() stores a whole word.
class DeflateBits {
 public:
  explicit DeflateBits(char* out) : next_(out) {}

  void Add(uint64_t bits, unsigned count) {
    pending_ |= bits << count_;
    count_ += count;
  }
  void Flush() {
    std::memcpy(next_, &pending_, sizeof pending_);
    next_ += count_ / 8;
    pending_ >>= count_ & ~7U;
    count_ %= 8;
  }
  void Put(uint64_t bits, unsigned count) {
    Add(bits, count);
    Flush();
  }
  char* end() const { return next_ + (count_ != 0 ? 1 : 0); }

 private:
  char* next_;
  uint64_t pending_ = 0;
  unsigned count_ = 0;
};

// Huffman codes go highest bit first.
uint16_t ReversedCode(unsigned code, unsigned length) {
  code = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  code = ((code & 0x3333) << 2) | ((code >> 2) & 0x3333);
  code = ((code & 0x0F0F) << 4) | ((code >> 4) & 0x0F0F);
  return __builtin_bswap16(code) >> (16 - length);
}

BySymbol<uint32_t> CountSymbols(std::string_view block) {
  // Four tables, so that equal neighbours do not wait for each other.
  uint32_t tables[4][256] = {};
  size_t i = 0;
  for (; i + 4 <= block.size(); i += 4) {
    for (size_t k = 0; k < 4; ++k) ++tables[k][static_cast<uint8_t>(block[i + k])];
  }
  for (; i < block.size(); ++i) ++tables[0][static_cast<uint8_t>(block[i])];
  BySymbol<uint32_t> counts{};
  for (i = 0; i < 256; ++i) counts[i] = tables[0][i] + tables[1][i] + tables[2][i] + tables[3][i];
  counts[kEndOfBlock] = 1;
  return counts;
}

// Huffman's lengths, with rare symbols counted as if they occurred `floor` times.
BySymbol<uint8_t> CodeLengths(const BySymbol<uint32_t>& counts, uint32_t floor) {
  constexpr int kSymbolBits = 9;
  BySymbol<uint64_t> sorted;
  int leaves = 0;
  for (uint64_t symbol = 0; symbol < kLiteralSymbols; ++symbol) {
    if (counts[symbol] == 0) continue;
    sorted[leaves++] = (uint64_t{std::max(counts[symbol], floor)} << kSymbolBits) | symbol;
  }
  std::sort(sorted.begin(), sorted.begin() + leaves);

  // Inner nodes are made in order of weight, so the lightest node heads one of two queues.
  uint64_t weights[2 * kLiteralSymbols];
  int parents[2 * kLiteralSymbols];
  for (int i = 0; i < leaves; ++i) weights[i] = sorted[i] >> kSymbolBits;
  const int root = (2 * leaves) - 2;
  for (int node = leaves, leaf = 0, inner = leaves; node <= root; ++node) {
    weights[node] = 0;
    for (int side = 0; side < 2; ++side) {
      const bool takes_leaf = leaf < leaves && (inner == node || weights[leaf] <= weights[inner]);
      const int child = takes_leaf ? leaf++ : inner++;
      parents[child] = node;
      weights[node] += weights[child];
    }
  }
  uint8_t depths[2 * kLiteralSymbols] = {};
  for (int node = root - 1; node >= 0; --node) depths[node] = depths[parents[node]] + 1;
  BySymbol<uint8_t> lengths{};
  for (int i = 0; i < leaves; ++i) lengths[sorted[i] % (1 << kSymbolBits)] = depths[i];
  return lengths;
}

BySymbol<uint8_t> LimitedCodeLengths(std::string_view block) {
  BySymbol<uint32_t> counts = CountSymbols(block);
  if (block.empty()) counts[0] = 1;  // a code needs two symbols
  for (auto floor = static_cast<uint32_t>(block.size() >> 13) + 1;; floor *= 4) {
    const BySymbol<uint8_t> lengths = CodeLengths(counts, floor);
    if (std::ranges::max(lengths) <= kLongestCode) return lengths;
  }
}

BySymbol<uint16_t> CanonicalCodes(const BySymbol<uint8_t>& lengths) {
  unsigned with_length[kLongestCode + 1] = {};
  for (const uint8_t length : lengths) ++with_length[length];
  unsigned next[kLongestCode + 1] = {};
  for (int length = 2; length <= kLongestCode; ++length) {
    next[length] = (next[length - 1] + with_length[length - 1]) << 1;
  }
  BySymbol<uint16_t> codes;
  for (int i = 0; i < kLiteralSymbols; ++i) codes[i] = ReversedCode(next[lengths[i]]++, lengths[i]);
  return codes;
}

// The lengths are themselves spelled in a code. This one is fixed: four bits for each of the
// lengths 0 to 14, and for "11 to 138 zeros".
void PutBlockHeader(const BySymbol<uint8_t>& lengths, DeflateBits& bits) {
  constexpr int kZerosSymbol = 18;
  constexpr int kZerosCode = 15;
  constexpr int kOrder[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
  bits.Put(0b101, 3);  // the last block, with a code of its own
  bits.Put(kLiteralSymbols - 257, 5);
  bits.Put(2 - 1, 5);  // distance codes: none is used, but two make a code that all accept
  bits.Put(std::size(kOrder) - 4, 4);
  for (const int symbol : kOrder) {
    bits.Put(symbol <= kLongestCode || symbol == kZerosSymbol ? 4 : 0, 3);
  }
  for (int i = 0; i < kLiteralSymbols;) {
    int zeros = 0;
    while (zeros < 138 && lengths[i + zeros] == 0) ++zeros;
    if (zeros >= 11) {
      bits.Put(kZerosCode | ((zeros - 11) << 4), 4 + 7);
      i += zeros;
    } else {
      bits.Put(ReversedCode(lengths[i++], 4), 4);
    }
  }
  for (int distance = 0; distance < 2; ++distance) bits.Put(ReversedCode(1, 4), 4);
}

}  // namespace

void DeflateLiterals(std::string_view block, Bytes& out) {
  constexpr size_t kLongestHeader = 160;
  const BySymbol<uint8_t> lengths = LimitedCodeLengths(block);
  const BySymbol<uint16_t> codes = CanonicalCodes(lengths);
  DeflateBits bits(out.extend((block.size() * kLongestCode / 8) + kLongestHeader));
  PutBlockHeader(lengths, bits);

  const auto* symbol = reinterpret_cast<const uint8_t*>(block.data());
  for (size_t fours = block.size() / 4; fours > 0; --fours, symbol += 4) {
    uint64_t joined = 0;
    unsigned length = 0;
    for (int k = 0; k < 4; ++k) {
      joined |= uint64_t{codes[symbol[k]]} << length;
      length += lengths[symbol[k]];
    }
    bits.Put(joined, length);
  }
  for (size_t k = 0; k < block.size() % 4; ++k) bits.Put(codes[symbol[k]], lengths[symbol[k]]);
  bits.Put(codes[kEndOfBlock], lengths[kEndOfBlock]);
  out.resize(bits.end() - out.data());
}

}  // namespace beehaul
