#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/objective/observations.hpp"
#include "xlogistic/objective/rank_sums.hpp"

namespace xlogistic::detail {

/// Over the rows of all threads and ranks. Throws if X is not finite.
inline std::vector<ColumnStatistics> column_statistics(const Matrix& matrix, const Observations& observations) {
  // Each thread needs a table of all columns, which few values do not repay.
  const std::size_t parts = std::min(matrix.parts(1), 1 + matrix.stored() / (4 * matrix.columns() + 1));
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
