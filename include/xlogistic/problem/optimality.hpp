#pragma once

// The one statement of the optimality conditions under L1 and bounds.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The objective's slopes to the left and to the right of one coefficient. They differ where the penalty has a kink,
/// and the coefficient is optimal if left ≤ 0 ≤ right. Beyond a bound the slope is unbounded.
struct OneSidedSlopes {
  double left;
  double right;

  /// The subgradient of least size, which is 0 at an optimal coefficient.
  [[nodiscard]] double violation() const { return left > 0 ? left : std::min(right, 0.0); }
  /// How much the gradient could change before the coefficient would want to move. Negative if it already does.
  [[nodiscard]] double slack() const { return std::min(-left, right); }

  /// The largest gap at which the coefficient is sure to stay where it is (Ndiaye, Fercoq, Gramfort and Salmon, 2017).
  /// No row has a curvature above 1/4, so the gradient at the optimum is within √(spread·gap/2) of the one here.
  [[nodiscard]] double safe_gap(double spread) const {
    constexpr double endless = 1e100;  // Its square is still finite.
    const double room = std::clamp(slack(), 0.0, endless);
    return 2 * room * room / (spread + 1 / endless);
  }
};

/// Calls visit(column, parameter, slopes) for each coefficient of `columns`. The intercept is taken to follow each
/// coefficient, or a column that is off centre would only echo the intercept's slope.
template <std::invocable<std::size_t, std::size_t, OneSidedSlopes> Visit>
void scan_optimality(const Conditioned& objective, Indices columns, const Vector& parameters, const Vector& gradient,
                     const Visit& visit) {
  const Penalty& penalty = objective.penalty();
  const std::size_t outputs = objective.outputs();
  const double* intercept_slopes = &gradient[objective.columns() * outputs];
  for (const std::size_t j : columns) {
    const double lasso = penalty.lasso(j);
    const double mean = objective.statistics(j).mean;
    const double lowest = penalty.lowest(j);
    const double highest = penalty.highest(j);
    for (std::size_t k = 0, p = j * outputs; k < outputs; ++k, ++p) {
      const double w = parameters[p];
      const double slope = gradient[p] - mean * intercept_slopes[k];
      visit(j, p,
            OneSidedSlopes{w <= lowest ? -unbounded : slope + (w > 0 ? lasso : -lasso),
                           w >= highest ? unbounded : slope + (w < 0 ? -lasso : lasso)});
    }
  }
}

/// The smallest l1 at which every penalised coefficient could be 0, at a point where they all are.
inline double largest_l1(const Conditioned& objective, const Point& point) {
  const Penalty& penalty = objective.penalty();
  double largest = 0;
  for (const std::size_t j : objective.movable_columns()) {
    const double weight = penalty.lasso(j, 1);
    for (std::size_t p = j * objective.outputs(); weight > 0 && p < (j + 1) * objective.outputs(); ++p) {
      const bool may_move = point.gradient[p] < 0 ? penalty.highest(j) > 0 : penalty.lowest(j) < 0;
      if (may_move) largest = std::max(largest, std::abs(point.gradient[p]) / weight);
    }
  }
  return largest;
}

}  // namespace xlogistic::detail
