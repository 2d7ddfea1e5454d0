#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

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
  return shows_separation(std::move(end)) ? Status::separated : status;
}

XLOGISTIC_ENGINE bool FixedRateJudge::shows_separation(Point point) {
  const std::size_t outputs = objective_.outputs();
  std::vector<std::size_t> columns;
  bool is_changed = false;
  for (std::size_t j = 0; j < objective_.columns(); ++j) {
    const std::span<double> coefficients(&point.parameters[j * outputs], outputs);
    if (std::ranges::all_of(coefficients, [](double w) { return w == 0; })) continue;
    if (objective_.penalty().is_free(j)) {
      columns.push_back(j);
    } else {
      std::ranges::fill(coefficients, 0.0);
      is_changed = true;
    }
  }
  if (columns.empty()) return false;
  if (is_changed) objective_.value_and_scores(point.parameters, point.scores);
  if (!classifies_all(objective_, point)) return false;
  monitor_.report().separating_columns = std::move(columns);
  return true;
}

}  // namespace xlogistic::detail
