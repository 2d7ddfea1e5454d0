#pragma once

#include <cstddef>
#include <optional>

#include "xlogistic/core/as_array.hpp"
#include "xlogistic/solver/stochastic/fixed_rate.hpp"

namespace xlogistic::detail {

/// A whole fit by a policy whose step(w, gradient) takes xtensor arrays, with the gradient summed over all rows.
template <Solver S>
Status run_batch_steps(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  require_positive("learning_rate", solver.learning_rate);
  FixedRateJudge judge(objective, parameters, solver.tolerance, monitor);
  Vector mean_gradient(objective.size());
  auto w = as_array(parameters);
  const auto summed_gradient = objective.total_weight() * as_array(mean_gradient);
  double value = 0;
  // Returns false on overflow.
  const auto evaluate = [&] {
    if (!judge.wants_objective()) return objective.gradient(parameters, mean_gradient);
    value = objective.value_and_gradient(parameters, mean_gradient);
    return value != overflowed;
  };

  std::optional<Status> status;
  if (!evaluate()) status = Status::diverged;
  judge.start(value);
  for (std::size_t step = 1; step <= solver.iterations && !status; ++step) {
    solver.step(w, summed_gradient);
    const bool is_needed = step < solver.iterations || judge.wants_objective();
    status = is_needed && !evaluate() ? Status::diverged : judge.after_step(parameters, value);
  }
  return judge.finish(parameters, status.value_or(Status::iteration_limit));
}

}  // namespace xlogistic::detail
