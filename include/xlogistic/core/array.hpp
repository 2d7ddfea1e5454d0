#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <utility>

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
  if (bytes >= std::size_t{4} << 20U) madvise(aligned_up(start, page), (bytes / page - 1) * page, MADV_HUGEPAGE);
#endif
}

/// Zeroed memory that starts on a cache line.
class AlignedBytes {
 public:
  AlignedBytes() = default;
  explicit AlignedBytes(std::size_t size) : owner_(std::calloc(size + alignment, 1)) {
    if (!owner_) throw std::bad_alloc();
    start_ = aligned_up(owner_.get(), alignment);
    prefer_huge_pages(start_, size);
  }

  [[nodiscard]] void* start() const { return start_; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  static constexpr std::size_t alignment = 64;

  std::unique_ptr<void, Free> owner_;
  void* start_ = nullptr;
};

}  // namespace detail

/// A fixed-size array that starts as zeros. Spare zeros follow its end, so kernels need no loop for the remainder.
template <Number T>
class Array {
 public:
  Array() = default;
  explicit Array(std::size_t size) : bytes_((size + spare) * sizeof(T)), size_(size) {}
  Array(std::size_t size, T value) : Array(size) {
    for (T& element : *this) element = value;
  }
  Array(const Array& other) { *this = other; }
  Array(Array&& other) noexcept { swap(other); }
  Array& operator=(const Array& other) {
    if (this == &other) return *this;
    if (size_ != other.size_) *this = Array(other.size_);
    if (size_ > 0) std::memcpy(data(), other.data(), size_ * sizeof(T));
    return *this;
  }
  Array& operator=(Array&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Array() = default;

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return static_cast<T*>(bytes_.start()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(bytes_.start()); }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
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
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
  }

 private:
  static constexpr std::size_t spare = 16;
  detail::AlignedBytes bytes_;
  std::size_t size_ = 0;
};

using Vector = Array<double>;

}  // namespace xlogistic
