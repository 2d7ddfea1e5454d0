#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/separation/lone_separation.hpp"
#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/stochastic/fixed_rate.hpp"
#include "xlogistic/solver/stochastic/newton_bound.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE std::optional<double> bound_optimum(Objective& objective, const Vector& start, double tolerance,
                                                     FitReport& report) {
  NewtonBound bound(objective);
  if (bound.objective().can_separate()) report.separating_columns = lone_separating_columns(bound.objective());
  std::optional<double> optimum;
  if (report.separating_columns.empty()) optimum = bound.find(start, tolerance).value_or(0);
  objective.count_passes(bound.objective().passes());
  return optimum;
}

XLOGISTIC_ENGINE std::optional<double> solve_for_optimum(Objective& objective, const Vector& start, double tolerance,
                                                         FitReport& report) {
  Vector parameters = start;
  Unwatched side;
  const Automatic solver{std::min(Automatic().tolerance, tolerance)};
  const Status status = solver.solve(objective, parameters, side.monitor);
  report.separating_columns = side.report.separating_columns;
  if (status == Status::separated) return {};
  return status == Status::converged ? (1 - solver.tolerance) * objective.value(parameters) : 0;
}

XLOGISTIC_ENGINE Status FixedRateJudge::finish(Vector& parameters, Status status) {
  Point end;
  end.parameters = parameters;
  end.value = objective_.value_and_scores(parameters, end.scores);
  if (end.value == overflowed || status == Status::diverged) {
    parameters = start_;
    return Status::diverged;
  }
  monitor_.finish(end.value);
  if (status != Status::iteration_limit) return status;
  // Noise may leave a good start a little worse, so a fit has diverged only if it ends this much above both the start
  // and the loss of equal probabilities.
  constexpr double noise = 1.01;
  const double uniform_loss = std::log(static_cast<double>(objective_.family().classes()));
  if (end.value > noise * uniform_loss && end.value > noise * objective_.value(start_)) return Status::diverged;
  monitor_.report().separating_columns = free_columns_that_classify(objective_, std::move(end));
  return monitor_.report().separating_columns.empty() ? status : Status::separated;
}

}  // namespace xlogistic::detail
