#pragma once

#include <cmath>
#include <cstddef>

#include "xlogistic/hessian/curvature.hpp"
#include "xlogistic/hessian/quadratic_model.hpp"

namespace xlogistic::detail {

/// A few far values can supply all of a column's curvature and then lose it, which a stale Hessian does not show.
/// So where there are such values, each coefficient's own exact Newton step must be small too.
inline bool outlier_hides_a_fall(Conditioned& objective, const Point& point, double tolerance) {
  // With few rows, even one far value is not many deviations out.
  if (objective.rows() > 2000 && !objective.has_heavy_tails()) return false;
  Curvature curvature(objective);
  curvature.move_to(point);
  Vector diagonal;
  curvature.column_sums(diagonal, true);
  const Penalty& penalty = objective.penalty();
  for (const std::size_t j : objective.movable_columns()) {
    for (std::size_t p = j * objective.outputs(); p < (j + 1) * objective.outputs(); ++p) {
      const double w = point.parameters[p];
      double fall = 0;
      const double step =
          Unknown::of(penalty, j, w).minimise(point.gradient[p] - penalty.ridge(j) * w, diagonal[p], fall);
      if (std::abs(step) * objective.reach(j) > 0.3 || fall > tolerance * point.value) return true;
    }
  }
  return false;
}

}  // namespace xlogistic::detail
