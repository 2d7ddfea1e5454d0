#pragma once

#include <algorithm>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// How far above the optimum a converged fit may be, when its objective is `value`.
///
/// With N observations, a point that is `gap` above the optimum has no coefficient further than √(2·N·gap) standard
/// errors from it. So with many rows a relative tolerance is not enough, and the gap must also shrink as 1/N.
inline double allowed_gap(const Objective& objective, double tolerance, double value) {
  constexpr double standard_errors = 0.02;
  // A tolerance that is looser than any default loosens the coefficients too.
  constexpr double loosest_default = 1e-5;
  // Huge weights must not ask for more digits than a gradient has.
  constexpr double finest = 1e-12;
  const double observations = std::max(objective.total_weight(), static_cast<double>(objective.rows()));
  const double for_coefficients = std::max(standard_errors * standard_errors / (2 * observations), finest * value) *
                                  std::max(tolerance / loosest_default, 1.0);
  return std::min(tolerance * value, for_coefficients);
}

/// A predicted decrease below this share of the allowed gap is too small for any step to matter.
inline constexpr double negligible_share = 1e-6;

}  // namespace xlogistic::detail
