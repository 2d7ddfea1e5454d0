#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// Columns in which all rows of some class have the lowest value, or all the highest. Each separates the data by
/// itself: rare levels and rare words do. It takes one quick pass at most, so a solver can ask after every fit;
/// ClassRanges finds every column that separates alone, at more cost.
inline std::vector<std::size_t> lone_separating_columns(Conditioned& objective) {
  const Observations& observations = objective.observations();
  const std::size_t classes = objective.family().classes();
  const double rarest = std::ranges::min(observations.class_totals) / observations.total;
  // A class with the share s of the weight, all at the distance d from the mean, adds s·d² to the variance. Without an
  // intercept, the end at which it lies must be 0.
  constexpr double slack = 1.01;  // for the rounding of the variance
  const auto may_hold_a_class = [&](const ColumnStatistics& column, double end) {
    const double distance = column.mean - end;
    return end == 0 || (objective.has_intercept() && rarest * distance * distance <= slack * column.variance());
  };
  const auto is_suspect = [&](std::size_t j) {
    const ColumnStatistics& column = objective.statistics(j);
    return may_hold_a_class(column, column.lowest) || may_hold_a_class(column, column.highest);
  };
  if (std::ranges::none_of(objective.movable_columns(), is_suspect)) return {};

  Vector sums;
  const auto indicate = [&](const Block& block, double& /*total*/) {
    for (std::size_t r = 0, i = block.first; r < block.count; ++r, ++i) {
      if (observations.weight(i) > 0) block.values[observations.class_of(i)][r] = 1;
    }
  };
  objective.sweep(classes, nullptr, indicate, &sums);
  const double* counts = &sums[objective.columns() * classes];
  // The escape lowers the score of a class at the lowest end; of two classes, only the second has a score.
  const auto escapes = [&](std::size_t j, double end, double sign) {
    for (std::size_t k = 0; k < classes && may_hold_a_class(objective.statistics(j), end); ++k) {
      const double escape = classes == 2 && k == 0 ? -sign : sign;
      if (sums[j * classes + k] == end * counts[k] && objective.penalty().lets_grow(j, escape)) return true;
    }
    return false;
  };
  std::vector<std::size_t> found;
  for (const std::size_t j : objective.movable_columns()) {
    if (escapes(j, objective.statistics(j).lowest, -1) || escapes(j, objective.statistics(j).highest, 1))
      found.push_back(j);
  }
  return found;
}

}  // namespace xlogistic::detail
