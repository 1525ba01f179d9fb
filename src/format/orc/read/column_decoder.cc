#include "format/orc/read/column_decoder.h"

#include <algorithm>

namespace beehaul::orc {
namespace {

// The widest slot, with its share of the arrays that help to fill it.
constexpr size_t kSlotBytes = 24;

// Moves packed values to the rows that are present, and fills the rest.
template <typename T>
void SpreadOverRows(Buffer<T>& values, std::span<const uint8_t> present, T filler) {
  if (present.empty()) return;
  size_t unmoved = values.size();
  values.resize(present.size());
  T* slots = values.data();
  for (size_t row = present.size(); row > unmoved;) {
    --row;
    unmoved -= present[row];
    slots[row] = present[row] != 0 ? slots[unmoved] : filler;
  }
}

size_t CountPresent(std::span<const uint8_t> present) {
  size_t count = 0;
  for (const uint8_t flag : present) count += flag;
  return count;
}

}  // namespace

size_t CountColumns(const Type& type) {
  size_t count = 1;
  for (const Field& child : type.children) count += CountColumns(child.type);
  return count;
}

ColumnDecoder::ColumnDecoder(const Type& type, size_t column, StripeStreams& stripe)
    : stripe_(stripe), storage_(StorageOf(type)) {
  if (stripe.Has(column, StreamKind::kPresent)) {
    present_.emplace(stripe.Open(column, StreamKind::kPresent));
  }
  if (storage_ == Storage::kRepeated) {
    lengths_ = stripe.OpenIntegers(column, StreamKind::kLength, IntegerDecoder::Sign::kUnsigned);
  } else if (storage_ == Storage::kUnion) {
    tags_.emplace(stripe.Open(column, StreamKind::kData));
  } else if (storage_ == Storage::kText) {
    values_ = MakeTextDecoder(type, column, stripe);
  } else if (storage_ != Storage::kStruct) {
    values_ = MakeNumberDecoder(type, column, stripe);
  }
  children_.reserve(type.children.size());
  for (const Field& child : type.children) {
    children_.emplace_back(child.type, column + 1, stripe);
    column += CountColumns(child.type);
  }
}

void ColumnDecoder::Read(size_t rows, std::span<const uint8_t> parent_present, Column& out) {
  stripe_.batch_memory().Charge(rows, kSlotBytes);
  out.size = rows;
  out.children.resize(children_.size());
  const size_t values = ReadPresent(parent_present, out);
  if (storage_ == Storage::kStruct) {
    for (size_t i = 0; i < children_.size(); ++i) {
      children_[i].Read(rows, out.present, out.children[i]);
    }
  } else if (storage_ == Storage::kRepeated) {
    ReadRepeated(values, out);
  } else if (storage_ == Storage::kUnion) {
    ReadUnion(values, out);
  } else {
    ReadLeaf(values, out);
  }
}

size_t ColumnDecoder::ReadPresent(std::span<const uint8_t> parent_present, Column& out) {
  if (present_) {
    out.present.resize(parent_present.empty() ? out.size : CountPresent(parent_present));
    present_->Read(out.present.data(), out.present.size());
    SpreadOverRows<uint8_t>(out.present, parent_present, 0);
  } else {
    out.present.append(parent_present);
  }
  const size_t values = out.present.empty() ? out.size : CountPresent(out.present);
  if (values == out.size) out.present.clear();
  return values;
}

void ColumnDecoder::ReadLeaf(size_t values, Column& out) {
  if (values > 0) values_->Read(values, out);
  if (storage_ == Storage::kText) {
    SpreadOverRows(out.texts, out.present, EmptyText());
  } else if (storage_ == Storage::kReal) {
    SpreadOverRows(out.reals, out.present, 0.0);
  } else if (storage_ == Storage::kWideDecimal) {
    SpreadOverRows<Int128>(out.wide_decimals, out.present, 0);
  } else {
    SpreadOverRows<int64_t>(out.integers, out.present, 0);
    if (storage_ == Storage::kTimestamp) SpreadOverRows(out.nanos, out.present, 0);
  }
}

void ColumnDecoder::ReadRepeated(size_t values, Column& out) {
  Buffer<int64_t> lengths(values);
  lengths_->Read(lengths.data(), values);
  SpreadOverRows<int64_t>(lengths, out.present, 0);
  out.offsets.resize(out.size + 1);
  out.offsets[0] = 0;
  for (size_t row = 0; row < out.size; ++row) {
    if (lengths[row] < 0 || lengths[row] > INT32_MAX) ThrowDamaged("a list is too long");
    out.offsets[row + 1] = out.offsets[row] + lengths[row];
  }
  for (size_t i = 0; i < children_.size(); ++i) {
    children_[i].Read(out.offsets.back(), {}, out.children[i]);
  }
}

void ColumnDecoder::ReadUnion(size_t values, Column& out) {
  Buffer<uint8_t> tags(values);
  tags_->Read(tags.data(), values);
  if (values > 0 && std::ranges::max(tags) >= children_.size()) {
    ThrowDamaged("a union picks a type that it does not have");
  }
  out.integers.resize(values);
  std::ranges::copy(tags, out.integers.begin());
  SpreadOverRows<int64_t>(out.integers, out.present, 0);

  Buffer<uint8_t> picked(out.size);
  for (size_t i = 0; i < children_.size(); ++i) {
    for (size_t row = 0; row < out.size; ++row) {
      picked[row] = !out.IsNull(row) && out.integers[row] == static_cast<int64_t>(i) ? 1 : 0;
    }
    children_[i].Read(out.size, picked, out.children[i]);
  }
}

}  // namespace beehaul::orc
