#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/separation/lone_separation.hpp"
#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/smooth/newton_direction.hpp"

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
    const Status status = detail::Descent{tolerance, iterations}.run(objective, finder, point, monitor);
    if ((status != Status::converged && status != Status::stalled) || !may_have_escaped(objective, point))
      return status;
    monitor.report().separating_columns = detail::lone_separating_columns(objective);
    return monitor.report().separating_columns.empty() ? status : Status::separated;
  }

 private:
  /// Where a coefficient moves scores this far, the slope along an escape can be lost in rounding.
  static bool may_have_escaped(const detail::Conditioned& objective, const detail::Point& point) {
    for (std::size_t p = 0; objective.can_separate() && p < objective.columns() * objective.outputs(); ++p) {
      if (std::abs(point.parameters[p]) * objective.reach(p / objective.outputs()) > detail::saturated) return true;
    }
    return false;
  }
};

}  // namespace xlogistic
