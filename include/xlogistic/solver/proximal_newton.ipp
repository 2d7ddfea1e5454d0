#pragma once

#include "xlogistic/solver/driver/conditioned_fit.hpp"
#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/proximal/proximal_descent.hpp"
#include "xlogistic/solver/proximal_newton.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status ProximalNewton::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  return detail::condition_and_solve(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status ProximalNewton::solve(detail::Conditioned& objective, Vector& parameters,
                                              Monitor& monitor) const {
  return detail::solve_from(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status ProximalNewton::improve(detail::Conditioned& objective, detail::Point& point,
                                                Monitor& monitor) const {
  // With few rows the working set stays small, if it is approached by stages, and any matrix of it is worth its
  // price.
  const bool is_short = objective.rows() < objective.columns() && objective.rows() * objective.outputs() <= 1000;
  if (is_short) approach_by_stages(objective, point);
  const double affordable = is_short && objective.penalty().l2 == 0 ? detail::overflowed : 3;
  return detail::ProximalDescent(objective, tolerance, {0.2 * tolerance, iterations}, affordable).run(point, monitor);
}

XLOGISTIC_ENGINE void ProximalNewton::approach_by_stages(detail::Conditioned& objective, detail::Point& point) {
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

}  // namespace xlogistic
