#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/solver/descent.hpp"
#include "xlogistic/solver/proximal_descent.hpp"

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
    return detail::ProximalDescent(objective, tolerance, {0.2 * tolerance, iterations}, 3).run(point, monitor);
  }
};

}  // namespace xlogistic
