#pragma once

#include "xlogistic/separation/lone_separation.hpp"
#include "xlogistic/solver/driver/conditioned_fit.hpp"
#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/smooth/newton_direction.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status Newton::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  return detail::condition_and_solve(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status Newton::solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
  return detail::solve_from(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status Newton::improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
  detail::NewtonDirection finder(objective);
  const Status status = detail::Descent{tolerance, iterations}.run(objective, finder, point, monitor);
  if ((status != Status::converged && status != Status::stalled) || !may_have_escaped(objective, point)) return status;
  monitor.report().separating_columns = detail::lone_separating_columns(objective);
  return monitor.report().separating_columns.empty() ? status : Status::separated;
}

XLOGISTIC_ENGINE bool Newton::may_have_escaped(const detail::Conditioned& objective, const detail::Point& point) {
  for (std::size_t p = 0; objective.can_separate() && p < objective.columns() * objective.outputs(); ++p) {
    if (std::abs(point.parameters[p]) * objective.reach(p / objective.outputs()) > detail::saturated) return true;
  }
  return false;
}

}  // namespace xlogistic
