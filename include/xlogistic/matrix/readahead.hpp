#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

/// Fetches the next block of data at an even pace while a product works on this one. Its two halves are fetched in
/// turn, because memory serves two streams faster than one.
class Readahead {
 public:
  /// Fetches nothing new.
  explicit Readahead(const void* here) : base_(here) {}

  /// For the `bytes` bytes that follow the first `bytes` from `block`, at `step` bytes a request.
  Readahead(const void* block, std::size_t bytes, std::size_t step)
      : base_(block), done_(bytes), half_(bytes / 2), step_(step / 2) {}

  /// Prefetches once for every second vector that the caller loads.
  template <std::size_t Loads>
  XLOGISTIC_KERNEL void keep_pace() {
    XLOGISTIC_UNROLL
    for (std::size_t i = 0; i < (Loads + 1) / 2; ++i) {
      prefetch<Cache::first>(base_, done_ + turn_);
      turn_ ^= half_;
      done_ += step_;
    }
  }

  /// For a caller that makes `factor` times the requests planned for.
  void slow_down(double factor) {
    // The two halves take turns, so a longer step would skip cache lines.
    constexpr std::size_t half_a_line = 32;
    step_ = std::min(static_cast<std::size_t>(static_cast<double>(step_) / factor), half_a_line);
  }

 private:
  const void* base_;
  std::size_t done_ = 0;
  std::size_t half_ = 0;
  std::size_t turn_ = 0;
  std::size_t step_ = 0;
};

}  // namespace xlogistic::detail
