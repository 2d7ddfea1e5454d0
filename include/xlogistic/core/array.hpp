#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>
#include <utility>
#include <vector>

#include "xlogistic/core/error.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace xlogistic {
namespace detail {

inline void* aligned_up(void* address, std::size_t boundary) {
  return static_cast<char*>(address) + (0 - reinterpret_cast<std::uintptr_t>(address)) % boundary;
}

/// For large, fresh memory: faulting it in by small pages costs more than the pass that then uses it.
inline void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = 4096;
  // Less than 3 MB is unlikely to contain an aligned huge page of 2 MB.
  constexpr std::size_t fewest_bytes = std::size_t{3} << 20U;
  if (bytes >= fewest_bytes) madvise(aligned_up(start, page), (bytes / page - 1) * page, MADV_HUGEPAGE);
#endif
}

template <std::default_initializable T>
void resize_quickly(std::vector<T>& values, std::size_t size) {
  values.reserve(size);
  prefer_huge_pages(values.data(), size * sizeof(T));
  values.resize(size);
}

/// Zeroed memory that starts on a cache line. The address to free is stored just before it.
XLOGISTIC_OUT_OF_LINE inline void* allocate_aligned(std::size_t count, std::size_t size) {
  constexpr std::size_t alignment = 64;
  // Kernels read and write up to two lines past the end.
  constexpr std::size_t extra = 3 * alignment;
  if (count > (std::numeric_limits<std::size_t>::max() / 2 - extra) / size) throw std::bad_alloc();
  void* memory = std::calloc(count * size + extra, 1);
  if (memory == nullptr) throw std::bad_alloc();
  void* start = aligned_up(static_cast<void**>(memory) + 1, alignment);
  static_cast<void**>(start)[-1] = memory;
  prefer_huge_pages(start, count * size);
  return start;
}

XLOGISTIC_OUT_OF_LINE inline void free_aligned(void* start) noexcept {
  if (start != nullptr) std::free(static_cast<void**>(start)[-1]);
}

}  // namespace detail

/// A fixed-size array that starts as zeros. Spare zeros follow its end, so kernels need no loop for the remainder.
template <Number T>
class Array {
 public:
  Array() = default;
  explicit Array(std::size_t size) : data_(static_cast<T*>(detail::allocate_aligned(size, sizeof(T)))), size_(size) {}
  XLOGISTIC_OUT_OF_LINE Array(std::size_t size, T value) : Array(size) {
    for (T& element : *this) element = value;
  }
  Array(const Array& other) { *this = other; }
  Array(Array&& other) noexcept { swap(other); }
  XLOGISTIC_OUT_OF_LINE Array& operator=(const Array& other) {
    if (this == &other) return *this;
    if (size_ != other.size_) *this = Array(other.size_);
    if (size_ > 0) std::memcpy(data(), other.data(), size_ * sizeof(T));
    return *this;
  }
  Array& operator=(Array&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Array() { detail::free_aligned(data_); }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }

  void set_to_zero() {
    if (size_ > 0) std::memset(data(), 0, size_ * sizeof(T));
  }

  /// Makes this `size` long. The values are unspecified.
  void reuse(std::size_t size) {
    if (size_ != size) *this = Array(size);
  }

  void swap(Array& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

using Vector = Array<double>;

}  // namespace xlogistic
