#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/solver/descent.hpp"
#include "xlogistic/solver/newton_direction.hpp"

namespace xlogistic {

/// Newton's method: w ← w - H⁻¹∇F with the exact Hessian, and a line search. Best when the columns are few.
struct Newton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 1000;

  static constexpr std::string_view name = "Newton";

  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
    return detail::solve_from(*this, objective, parameters, monitor);
  }

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
    detail::NewtonDirection finder(objective);
    return detail::Descent{tolerance, iterations}.run(objective, finder, point, monitor);
  }
};

}  // namespace xlogistic
