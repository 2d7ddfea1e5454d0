#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "xlogistic/solver/stochastic/fixed_rate.hpp"

namespace xlogistic {

/// The textbook's gradient descent: w ← w - rate·sum((h(X) - y)·X, axis=0), on the data as given.
/// The step is a sum over rows, not a mean, so it is S times the objective's gradient.
struct BatchGradientDescent {
  double learning_rate = 0.001;
  std::size_t iterations = 500;
  /// Stop within this relative distance of the optimal objective. 0 runs all the iterations.
  double tolerance = 0;

  static constexpr std::string_view name = "batch gradient descent";
  static constexpr bool handles_team = true;

  Status solve(Objective& objective, Vector& w, Monitor& monitor) const {
    detail::require_positive("learning_rate", learning_rate);
    detail::FixedRateJudge judge(objective, w, tolerance, monitor);
    Vector gradient(objective.size());
    double value = 0;
    // Returns false on overflow.
    const auto look = [&] {
      if (!judge.wants_objective()) return objective.gradient(w, gradient);
      value = objective.value_and_gradient(w, gradient);
      return value != detail::overflowed;
    };

    std::optional<Status> status;
    if (!look()) status = Status::diverged;
    judge.start(value);
    for (std::size_t step = 1; step <= iterations && !status; ++step) {
      for (std::size_t p = 0; p < w.size(); ++p) w[p] -= learning_rate * objective.total_weight() * gradient[p];
      const bool is_read = step < iterations || judge.wants_objective();
      status = is_read && !look() ? Status::diverged : judge.after_step(w, value);
    }
    return judge.finish(w, status.value_or(Status::iteration_limit));
  }
};

}  // namespace xlogistic
