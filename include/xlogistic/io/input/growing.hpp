#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "xlogistic/core/error.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace xlogistic::detail {

/// An array for a file of unknown length. Unlike std::vector it grows by realloc, which moves a large block's pages
/// without copying them, so the data never exists twice. New elements have no value.
template <Number T>
class Growing {
 public:
  Growing() = default;
  Growing(Growing&& other) noexcept { *this = std::move(other); }
  Growing& operator=(Growing&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~Growing() { std::free(data_); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }
  [[nodiscard]] std::span<const T> span() const { return {data_, size_}; }

  /// Keeps room for `spare` more, which may be written and read.
  void resize(std::size_t size, std::size_t spare = 0) {
    if (size + spare > capacity_ || data_ == nullptr) reserve(std::max(size + spare + 1, capacity_ + capacity_ / 2));
    size_ = size;
  }

  /// Returns the first of `count` new elements.
  T* extend(std::size_t count) {
    resize(size_ + count);
    return data_ + size_ - count;
  }

  void append(std::span<const T> values) {
    // At -O2, g++ 12 makes a loop of std::ranges::copy, and a call to memmove of this.
    std::copy_n(values.data(), values.size(), extend(values.size()));
  }

 private:
  void reserve(std::size_t capacity) {
    void* const moved = std::realloc(data_, capacity * sizeof(T));
    if (moved == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(moved);
    capacity_ = capacity;
#ifdef MADV_HUGEPAGE
    // On the whole mapping, the allocator's header included: one that is split in two can only be moved by copying.
    const std::size_t header = reinterpret_cast<std::uintptr_t>(moved) % 4096;
    if (capacity * sizeof(T) >= std::size_t{4} << 20U)
      madvise(static_cast<char*>(moved) - header, header + capacity * sizeof(T) + sizeof(void*), MADV_HUGEPAGE);
#endif
  }

  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace xlogistic::detail
