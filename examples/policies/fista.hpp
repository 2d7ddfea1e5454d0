#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>

#include <xlogistic/xlogistic.hpp>

namespace example {

/// Accelerated proximal gradient descent (Beck and Teboulle, 2009), with the restarts of O'Donoghue and Candès (2015).
struct Fista {
  std::size_t iterations = 10'000;
  /// Stop when no parameter moves by more than this times the step size.
  double tolerance = 1e-8;

  static constexpr std::string_view name = "FISTA";
  static constexpr bool handles_l1 = true;

  xlogistic::Status solve(xlogistic::Objective& objective, xlogistic::Vector& parameters,
                          xlogistic::Monitor& monitor) const {
    using Array = xt::xtensor<double, 1>;
    auto w = xlogistic::as_array(parameters);
    Array ahead = w;
    double step = 1;
    double t = 1;
    monitor.start(objective.value(w));
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      const Array gradient = objective.gradient(ahead);
      Array next;
      // Halve the step until it suits the curvature along the way.
      for (;; step /= 2) {
        next = objective.penalty().proximal(ahead - step * gradient, step);
        const double curvature = xt::sum((objective.gradient(next) - gradient) * (next - ahead))();
        if (step == 0 || step * curvature <= xt::sum(xt::square(next - ahead))()) break;
      }
      const bool has_settled = xt::amax(xt::abs(next - ahead))() < tolerance * step;
      // Drop the momentum when it points uphill.
      if (xt::sum((ahead - next) * (next - w))() > 0) t = 1;
      const double next_t = (1 + std::sqrt(1 + 4 * t * t)) / 2;
      ahead = next + (t - 1) / next_t * (next - w);
      w = next;
      t = next_t;
      if (!monitor.step(monitor.wants_objective() ? objective.value(w) : 0)) return xlogistic::Status::cancelled;
      if (has_settled) return xlogistic::Status::converged;
    }
    return xlogistic::Status::iteration_limit;
  }
};

}  // namespace example
