#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "xlogistic/solver/stochastic/row_task.hpp"

namespace xlogistic::detail {

/// A copy of some records of `width` values each. The records may move in memory meanwhile.
class SavedRecords {
 public:
  SavedRecords(const double* records, std::size_t width, const ColumnSet& chosen)
      : width_(width), chosen_(chosen), copy_(chosen.size() * width) {
    for_each(records, [this](const double* record, double* copy) { std::copy_n(record, width_, copy); });
  }

  void restore(double* records) {
    for_each(records, [this](double* record, const double* copy) { std::copy_n(copy, width_, record); });
  }

  /// Of the records as they are now.
  [[nodiscard]] bool are_finite(const double* records) {
    std::uint64_t largest = 0;
    for_each(records, [&largest, width = width_](const double* record, const double* /*copy*/) {
      std::uint64_t own = 0;
      for (std::size_t k = 0; k < width; ++k) own = std::max(own, magnitude_bits(record[k]));
      largest = std::max(largest, own);
    });
    return largest < infinity_bits;
  }

 private:
  template <std::floating_point T, std::invocable<T*, double*> Visit>
  void for_each(T* records, const Visit& visit) {
    constexpr std::size_t ahead = 16;
    for (std::size_t n = 0; width_ > 0 && n < chosen_.size(); ++n) {
      const double* upcoming = records + chosen_[std::min(n + ahead, chosen_.size() - 1)] * width_;
      for (std::size_t byte = 0; byte < width_ * sizeof(double); byte += 64) prefetch(upcoming, byte);
      visit(records + chosen_[n] * width_, &copy_[n * width_]);
    }
  }

  std::size_t width_;
  const ColumnSet& chosen_;
  Vector copy_;
};

}  // namespace xlogistic::detail
