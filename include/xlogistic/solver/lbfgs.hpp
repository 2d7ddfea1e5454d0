#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/solver/driver/fit.hpp"

namespace xlogistic {

/// L-BFGS, which takes one pass over X an iteration. B is a sampled or diagonal Hessian, corrected by the last steps.
///
///     w ← w - B⁻¹∇F
///
/// The steps are in smooth/quasi_newton_steps.hpp.
struct Lbfgs {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 10'000;
  /// Steps remembered, up to 32. 0 takes as many as cost little beside a pass.
  std::size_t memory = 0;

  static constexpr std::string_view name = "L-BFGS";
  static constexpr bool handles_l1 = true;
  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
    return detail::fit({detail::Method::lbfgs, tolerance, iterations, memory}, objective, parameters, monitor);
  }
};

}  // namespace xlogistic
