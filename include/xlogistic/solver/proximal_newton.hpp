#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/proximal/proximal_descent.hpp"

namespace xlogistic {

/// For L1 and bounds: each step minimises ∇Fᵀd + dᵀHd/2 + penalty(w + d) by coordinate descent on a working set.
/// Every iteration checks all columns, and dropped coefficients are exactly 0.
struct ProximalNewton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 1000;

  static constexpr std::string_view name = detail::ProximalDescent::name;
  static constexpr bool handles_l1 = true;

  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
    return detail::solve_from(*this, objective, parameters, monitor);
  }

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
    // With few rows the working set stays small, if it is approached by stages, and any matrix of it is worth its
    // price.
    const bool is_short = objective.rows() < objective.columns() && objective.rows() * objective.outputs() <= 1000;
    if (is_short) approach_by_stages(objective, point);
    const double affordable = is_short && objective.penalty().l2 == 0 ? detail::overflowed : 3;
    return detail::ProximalDescent(objective, tolerance, {0.2 * tolerance, iterations}, affordable).run(point, monitor);
  }

 private:
  /// With few rows, a weak penalty lets in far more columns than can stay. Stronger ones first keep the set small.
  static void approach_by_stages(detail::Conditioned& objective, detail::Point& point) {
    const double l1 = objective.penalty().l1;
    const double l2 = objective.penalty().l2;
    if (l1 == 0 || objective.can_separate()) return;
    detail::Unwatched side;
    detail::ProximalDirection finder(objective, l2 == 0 ? detail::overflowed : 30);
    constexpr double ratio = 0.6;
    for (double stage = ratio * largest_pull(objective, point); ratio * stage > l1 && side.report.iterations < 1000;
         stage *= ratio) {
      objective.set_strengths(stage, l2, point);
      if (detail::Descent{1e-3, 20, true}.run(objective, finder, point, side.monitor) == Status::stalled) break;
    }
    objective.set_strengths(l1, l2, point);
  }
};

}  // namespace xlogistic
