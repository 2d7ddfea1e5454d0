#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/solver/driver/descent.hpp"
#include "xlogistic/solver/driver/outliers.hpp"
#include "xlogistic/solver/lbfgs.hpp"
#include "xlogistic/solver/proximal/proximal_direction.hpp"

namespace xlogistic::detail {

/// Proximal Newton while the working set's matrix is affordable. Past that, L-BFGS within an orthant, until it has
/// cost as much as the matrices would have. It may be run again after the strengths change, and keeps its matrix.
class ProximalDescent {
 public:
  static constexpr std::string_view name = "proximal Newton";

  /// A matrix is affordable up to the price of `passes` passes. The model is sampled, so `descent`'s tolerance, which
  /// applies to its estimate of the gap, may differ from `tolerance`.
  ProximalDescent(Conditioned& objective, double tolerance, Descent descent, double passes)
      : objective_(objective), tolerance_(tolerance), descent_(std::move(descent)), finder_(objective, passes) {}

  Status run(Point& point, Monitor& monitor) {
    monitor.report().solver = name;
    Status status = descent_.run(objective_, finder_, point, monitor);
    if (status == Status::converged && finder_.is_stale() && !descent_.leaves_last_step &&
        outlier_hides_a_fall(objective_, point, tolerance_)) {
      finder_.stay_exact();
      status = descent_.run(objective_, finder_, point, monitor);
    }
    if (!finder_.has_declined()) return status;
    const auto budget = static_cast<std::size_t>(std::min(10 * finder_.price_in_passes(), 20'000.0));
    const std::size_t before = monitor.report().iterations;
    const Status rough = Lbfgs{.tolerance = tolerance_, .iterations = budget}.improve(objective_, point, monitor);
    if (!needs_a_matrix(rough, monitor.report().iterations - before) || !finder_.afford_any_matrix()) return rough;
    monitor.report().solver = name;
    const Status last = descent_.run(objective_, finder_, point, monitor);
    return finder_.has_declined() ? Lbfgs{.tolerance = tolerance_}.improve(objective_, point, monitor) : last;
  }

  /// The last step, if the descent left it untaken.
  [[nodiscard]] const Vector* last_step() const { return descent_.has_last_step ? &descent_.direction : nullptr; }

 private:
  /// A diagonal can take a plateau for the optimum. So its claim is checked after a long run, or if that costs little.
  [[nodiscard]] bool needs_a_matrix(Status rough, std::size_t iterations) const {
    if (rough != Status::converged) return rough == Status::iteration_limit || rough == Status::stalled;
    constexpr double unnoticed = 2e6;  // nanoseconds
    const double price = finder_.price_in_passes();
    return static_cast<double>(iterations) > std::max(price, 60.0) || price * Costs(objective_).pass() < unnoticed;
  }

  Conditioned& objective_;
  double tolerance_;
  Descent descent_;
  ProximalDirection finder_;
};

}  // namespace xlogistic::detail
