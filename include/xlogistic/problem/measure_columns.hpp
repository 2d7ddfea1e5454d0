#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/footprint.hpp"
#include "xlogistic/objective/observations.hpp"
#include "xlogistic/objective/rank_sums.hpp"

namespace xlogistic::detail {

/// Whether the squares of values of this size, once weighted and summed, could leave the range of single precision.
inline bool is_wild(double size) {
  constexpr double largest_tame = 1e12;
  return size > largest_tame || size < 1 / largest_tame;
}

/// The factor that brings a wild size near 1, and otherwise 1. It is a power of two, which changes no digits.
inline double taming_scale(double size) {
  constexpr int largest_exponent = 1000;  // both the factor and its inverse stay normal numbers
  if (size <= 0 || !is_wild(size)) return 1;
  return std::ldexp(1.0, -std::clamp(std::ilogb(size), -largest_exponent, largest_exponent));
}

/// Over the rows of all threads and ranks. Throws if X is not finite.
inline std::vector<ColumnStatistics> column_statistics(const Matrix& matrix, const Observations& observations) {
  // Each thread fills a table of all columns, and merging an entry costs about as much as reading this many values.
  constexpr std::size_t values_per_entry = 4;
  const std::size_t repaid = std::min(matrix.parts(1), 1 + matrix.stored() / (values_per_entry * matrix.columns() + 1));
  const std::size_t parts = Footprint(matrix).parts_with(repaid, matrix.columns() * sizeof(ColumnStatistics));
  std::vector<std::vector<ColumnStatistics>> shares(parts);
  run_shares(matrix.rows(), parts, [&](std::size_t part, Range rows) {
    shares[part] = matrix.statistics(rows, observations.targets(0).weights, 1 / observations.total);
  });
  std::vector<ColumnStatistics> all = std::move(shares[0]);
  for (std::size_t part = 1; part < parts; ++part) {
    for (std::size_t j = 0; j < all.size(); ++j) all[j].add(shares[part][j]);
  }
  sum_over(observations.ranks, all);
  if (!std::ranges::all_of(all, is_finite, &ColumnStatistics::mean))
    together(observations.ranks.team(), [&] { matrix.require_finite(); });
  return all;
}

}  // namespace xlogistic::detail
