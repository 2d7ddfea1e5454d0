#pragma once

#include "xlogistic/separation/lone_separation.hpp"
#include "xlogistic/solver/driver/conditioned_fit.hpp"
#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/driver/stopping.hpp"
#include "xlogistic/solver/lbfgs.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/smooth/quasi_newton_direction.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status Lbfgs::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  return detail::condition_and_solve(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status Lbfgs::solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
  if (memory > detail::History::largest) detail::fail("memory must be at most 32, but is ", memory);
  return detail::solve_from(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status Lbfgs::improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
  const Status status = iterate(objective, point, monitor);
  if (status == Status::cancelled || status == Status::separated) return status;
  if (objective.can_separate()) {
    monitor.report().separating_columns = detail::lone_separating_columns(objective);
    if (!monitor.report().separating_columns.empty()) return Status::separated;
  }
  // Only Newton's steps can tell a flat optimum from none. They also add the digits that statistics need.
  const bool needs_newton = status == Status::stalled || (status == Status::converged && objective.can_separate());
  return needs_newton && objective.penalty().is_smooth()
             ? Newton{.tolerance = tolerance}.improve(objective, point, monitor)
             : status;
}

XLOGISTIC_ENGINE Status Lbfgs::at_tolerance(const detail::Preconditioner& preconditioner, detail::Stopping& stopping,
                                            const detail::Point& point) {
  constexpr double unnoticed = 1e7;  // nanoseconds
  const bool checks = preconditioner.is_partial() && preconditioner.newton_steps_paid(unnoticed) > 2;
  return checks && stopping.leaves_doubt(point) ? Status::stalled : Status::converged;
}

XLOGISTIC_ENGINE Status Lbfgs::iterate(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
  const std::size_t affordable = std::clamp<std::size_t>(objective.stored() / (objective.columns() + 1) / 16, 8, 16);
  detail::QuasiNewtonDirection finder(objective, memory > 0 ? memory : affordable);
  const detail::Preconditioner& preconditioner = finder.preconditioner();
  detail::Stopping stopping(objective, tolerance);
  detail::Verdict verdict(objective, tolerance, monitor.report());
  detail::Point previous;
  Vector direction;
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    const double promised = finder.find(point, previous, direction);
    monitor.report().solver = preconditioner.description();
    if (promised >= 0 && stopping.is_reached(point, promised, finder.is_rough()))
      return at_tolerance(preconditioner, stopping, point);
    if (iteration >= 50 && preconditioner.newton_steps_paid() > 15) return Status::stalled;

    // Searching costs a second pass, which only pays where it saves forming a Hessian.
    const detail::LineSearch search{.acceptable_slope = finder.is_rough() ? 0.9 : 0.3,
                                    .longest = objective.penalty().is_smooth() ? Objective::farthest_step : 1};
    const double step = finder.descends() ? search(objective, point, direction, finder.loss_slope(), previous) : 0;
    if (!finder.took(step)) return Status::stalled;
    if (step == 0) continue;
    std::swap(point, previous);
    if (!monitor.step(point.value)) return Status::cancelled;
    if (verdict.separates_completely(point)) return Status::separated;
  }
  return Status::iteration_limit;
}

}  // namespace xlogistic
