#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

namespace beehaul {

/// Bytes past a Buffer's capacity that may be read and overwritten, so that inner loops can use
/// whole vector loads and stores with no tail case.
inline constexpr size_t kBufferPadding = 64;

namespace detail {
/// Rounds `bytes` up to the size given. Large blocks are recycled, since faulting fresh pages in
/// costs more than parsing them.
void* AcquireBlock(size_t& bytes);
void ReleaseBlock(void* block, size_t bytes) noexcept;
}  // namespace detail

/// A growable array of plain values that, unlike std::vector, leaves new elements unset.
template <typename T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(size_t size) { resize(size); }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { detail::ReleaseBlock(data_, block_bytes_); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t i) { return data_[i]; }
  const T& operator[](size_t i) const { return data_[i]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }

  void clear() { size_ = 0; }
  void reserve(size_t capacity) {
    if (capacity > capacity_) Grow(capacity);
  }
  void resize(size_t size) {
    reserve(size);
    size_ = size;
  }
  void assign(size_t size, T value) {
    clear();
    resize(size);
    for (T& element : *this) element = value;
  }
  void push_back(T value) { *extend(1) = value; }
  /// Adds `count` unset elements and returns the first.
  T* extend(size_t count) {
    resize(size_ + count);
    return end() - count;
  }
  /// `values` must not lie inside this buffer.
  void append(std::span<const T> values) {
    if (!values.empty()) std::memcpy(extend(values.size()), values.data(), values.size_bytes());
  }
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(block_bytes_, other.block_bytes_);
  }

 private:
  [[gnu::noinline]] void Grow(size_t needed) {
    const size_t wanted = needed > 2 * capacity_ ? needed : 2 * capacity_;
    size_t bytes = wanted * sizeof(T) + kBufferPadding;
    T* grown = static_cast<T*>(detail::AcquireBlock(bytes));
    if (size_ != 0) std::memcpy(grown, data_, size_ * sizeof(T));
    detail::ReleaseBlock(data_, block_bytes_);
    data_ = grown;
    block_bytes_ = bytes;
    capacity_ = (bytes - kBufferPadding) / sizeof(T);
  }

  T* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  size_t block_bytes_ = 0;
};

}  // namespace beehaul
