#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/problem/measure_columns.hpp"

namespace xlogistic::detail {

/// p·(1 - p) is at most this, so a column's mean square bounds the loss's curvature along its coefficients.
inline constexpr double most_curvature = 0.25;

/// Each column's weighted standard deviation. A column whose variance would cancel, overflow or underflow is measured
/// a second time, centred and scaled.
inline Vector column_deviations(const Matrix& matrix, const Observations& observations) {
  // A variance below this share of the mean square has lost six digits to cancellation.
  constexpr double cancelling = 1e-6;
  // Values within 2^±200 can be squared and weighted safely.
  constexpr int safe_exponent = 200;
  // 2^±1000 is itself a normal number.
  constexpr int widest_exponent = 1000;
  std::vector<ColumnStatistics> statistics = column_statistics(matrix, observations);
  Vector shifts(matrix.columns());
  Vector scales(matrix.columns(), 1);
  bool needs_second_pass = false;
  for (std::size_t j = 0; j < matrix.columns(); ++j) {
    const ColumnStatistics& column = statistics[j];
    if (column.is_constant()) continue;
    const int exponent = std::clamp(std::ilogb(column.magnitude()), -widest_exponent, widest_exponent);
    if (std::abs(exponent) <= safe_exponent && column.variance() >= cancelling * column.mean_square) continue;
    shifts[j] = std::clamp(column.mean, column.lowest, column.highest);
    scales[j] = std::ldexp(1.0, -exponent);
    needs_second_pass = true;
  }
  if (needs_second_pass) {
    const auto centred = together(observations.ranks.team(), [&] { return matrix.shifted(shifts, scales); });
    statistics = column_statistics(*centred, observations);
  }
  Vector deviations(matrix.columns());
  for (std::size_t j = 0; j < matrix.columns(); ++j) deviations[j] = std::sqrt(statistics[j].variance()) / scales[j];
  return deviations;
}

}  // namespace xlogistic::detail
