#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/solver/driver/fit.hpp"

namespace xlogistic {

/// Newton's method, with the exact Hessian H and a line search. Best when the columns are few.
///
///     w ← w - H⁻¹∇F
///
/// The steps are in smooth/newton_steps.hpp.
struct Newton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 1000;

  static constexpr std::string_view name = "Newton";
  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
    return detail::fit({detail::Method::newton, tolerance, iterations}, objective, parameters, monitor);
  }
};

}  // namespace xlogistic
