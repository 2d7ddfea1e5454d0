#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/solver/driver/fit.hpp"

namespace xlogistic {

/// Newton's method for L1 and bounds. Coefficients that drop out are exactly 0.
///
///     w ← w + argmin over d of  ∇lossᵀd + dᵀHd/2 + penalty(w + d)
///
/// The steps are in proximal/proximal_steps.hpp.
struct ProximalNewton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 10'000;

  static constexpr std::string_view name = "proximal Newton";
  static constexpr bool handles_l1 = true;
  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
    return detail::fit({detail::Method::proximal_newton, tolerance, iterations}, objective, parameters, monitor);
  }
};

}  // namespace xlogistic
