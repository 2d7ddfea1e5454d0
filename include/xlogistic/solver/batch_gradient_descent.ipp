#pragma once

#include <cstddef>
#include <optional>

#include "xlogistic/core/as_array.hpp"
#include "xlogistic/solver/batch_gradient_descent.hpp"
#include "xlogistic/solver/stochastic/fixed_rate.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status BatchGradientDescent::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  detail::require_positive("learning_rate", learning_rate);
  detail::FixedRateJudge judge(objective, parameters, tolerance, monitor);
  Vector mean_gradient(objective.size());
  auto w = as_array(parameters);
  const auto summed_gradient = objective.total_weight() * as_array(mean_gradient);
  double value = 0;
  // Returns false on overflow.
  const auto evaluate = [&] {
    if (!judge.wants_objective()) return objective.gradient(parameters, mean_gradient);
    value = objective.value_and_gradient(parameters, mean_gradient);
    return value != detail::overflowed;
  };

  std::optional<Status> status;
  if (!evaluate()) status = Status::diverged;
  judge.start(value);
  for (std::size_t iteration = 1; iteration <= iterations && !status; ++iteration) {
    step(w, summed_gradient);
    const bool is_needed = iteration < iterations || judge.wants_objective();
    status = is_needed && !evaluate() ? Status::diverged : judge.after_step(parameters, value);
  }
  return judge.finish(parameters, status.value_or(Status::iteration_limit));
}

}  // namespace xlogistic
