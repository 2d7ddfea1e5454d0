#pragma once

#include "xlogistic/problem/merged_columns.hpp"
#include "xlogistic/problem/subsample.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/driver/conditioned_fit.hpp"
#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/dual/dual_ascent.hpp"
#include "xlogistic/solver/lbfgs.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/proximal_newton.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status Automatic::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  if (const auto status = solve_unconditioned(objective, parameters, monitor)) return *status;
  return detail::condition_and_solve(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE std::optional<Status> Automatic::solve_unconditioned(Objective& objective, Vector& parameters,
                                                                      Monitor& monitor) const {
  return detail::DualAscent(objective, tolerance).run(parameters, monitor);
}

XLOGISTIC_ENGINE Status Automatic::solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
  if (detail::MergedColumns::pays(objective) && detail::is_zero(parameters)) {
    detail::MergedColumns merged(objective);
    Vector fewer(merged.objective().size());
    const Status status = detail::solve_from(*this, merged.objective(), fewer, monitor);
    merged.expand(fewer, parameters);
    objective.count_passes(merged.objective().passes());
    return status;
  }
  // With rows to spare, a fit to some of them saves the first few passes over all.
  if (detail::Subsample::pays(objective) && detail::is_zero(parameters)) {
    detail::Subsample part(objective);
    detail::Unwatched side;
    detail::solve_from(Automatic{part.useful_tolerance()}, part.objective(), parameters, side.monitor);
  }
  return detail::solve_from(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE Status Automatic::improve(detail::Conditioned& objective, detail::Point& point,
                                           Monitor& monitor) const {
  const auto run = [&]<class Choice>(const Choice& choice) {
    monitor.report().solver = Choice::name;
    return choice.improve(objective, point, monitor);
  };
  if (!objective.penalty().is_smooth()) return run(ProximalNewton{.tolerance = tolerance});
  const detail::Costs costs(objective);
  const double hessian = costs.exact_hessian(static_cast<double>(objective.movable_columns().size() + 1));
  // Newton takes about half the iterations, and less setting up.
  if (hessian <= 0.5 * costs.pass() + 50'000) return run(Newton{.tolerance = tolerance});
  return run(Lbfgs{.tolerance = tolerance});
}

}  // namespace xlogistic
