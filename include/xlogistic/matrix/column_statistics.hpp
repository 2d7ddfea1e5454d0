#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace xlogistic::detail {

/// Weighted statistics of one column, over the rows with positive weight. Those of two sets of rows can be added.
struct ColumnStatistics {
  double mean = 0;
  double mean_square = 0;
  double lowest = std::numeric_limits<double>::max();
  double highest = std::numeric_limits<double>::lowest();
  std::size_t stored = 0;

  void add(const ColumnStatistics& other) {
    *this = {mean + other.mean, mean_square + other.mean_square, std::min(lowest, other.lowest),
             std::max(highest, other.highest), stored + other.stored};
  }

  void add_stored(double value, double weight) { add({weight * value, weight * value * value, value, value, 1}); }

  /// For a sparse column of `rows` rows: those that store nothing hold 0.
  void add_zeros_up_to(std::size_t rows) {
    if (stored < rows) add({0, 0, 0, 0, 0});
  }

  [[nodiscard]] bool is_constant() const { return lowest == highest; }
  [[nodiscard]] double variance() const { return is_constant() ? 0 : std::max(mean_square - mean * mean, 0.0); }
  [[nodiscard]] double magnitude() const { return std::max(std::abs(lowest), std::abs(highest)); }
};

}  // namespace xlogistic::detail
