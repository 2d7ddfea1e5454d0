#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "xlogistic/objective/objective.hpp"
#include "xlogistic/objective/rank_sums.hpp"

namespace xlogistic::detail {

/// Weighted statistics of one column, over the rows with positive weight.
struct ColumnStatistics {
  double mean = 0;
  double mean_square = 0;
  double lowest = 0;
  double highest = 0;
  std::size_t stored = 0;

  [[nodiscard]] bool is_constant() const { return lowest == highest; }
  [[nodiscard]] double variance() const { return is_constant() ? 0 : std::max(mean_square - mean * mean, 0.0); }
  [[nodiscard]] double magnitude() const { return std::max(std::abs(lowest), std::abs(highest)); }
};

inline std::vector<ColumnStatistics> column_statistics(const Matrix& matrix, const Observations& observations) {
  const std::size_t parts = matrix.parts(1);
  std::vector<std::optional<Moments>> moments(parts);
  run_shares(matrix.rows(), parts, [&](std::size_t part, Range rows) {
    matrix.add_moments(rows, observations.targets(0).weights, 1 / observations.total,
                       moments[part].emplace(matrix.columns()));
  });
  Moments& all = *moments[0];
  for (std::size_t part = 1; part < parts; ++part) all.add(*moments[part]);
  sum_over(observations.ranks, all);
  std::vector<ColumnStatistics> statistics(matrix.columns());
  bool finite = true;
  for (std::size_t j = 0; j < statistics.size(); ++j) {
    statistics[j] = {all.sum[j], all.sum_of_squares[j], all.lowest[j], all.highest[j], all.stored[j]};
    finite = finite && is_finite(all.sum[j]);
  }
  if (!finite) together(observations.ranks.team(), [&] { matrix.require_finite(); });
  return statistics;
}

}  // namespace xlogistic::detail
