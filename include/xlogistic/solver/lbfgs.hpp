#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/solver/history.hpp"
#include "xlogistic/solver/newton.hpp"
#include "xlogistic/solver/stopping.hpp"

namespace xlogistic {

/// L-BFGS whose initial matrix is a sampled or diagonal Hessian: one pass over X an iteration, and few iterations.
struct Lbfgs {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 10'000;
  /// Steps remembered, from 1 to 32.
  std::size_t memory = 8;

  static constexpr std::string_view name = "L-BFGS";

  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
    if (memory < 1 || memory > detail::History::largest) detail::fail("memory must be from 1 to 32, but is ", memory);
    return detail::solve_from(*this, objective, parameters, monitor);
  }

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
    const Status status = iterate(objective, point, monitor);
    if (status == Status::cancelled || status == Status::separated || !objective.can_separate()) return status;
    monitor.report().separating_columns = detail::lone_separating_columns(objective);
    if (!monitor.report().separating_columns.empty()) return Status::separated;
    // Only Newton's steps can tell a flat optimum from none, and they add the digits that statistics need.
    return status == Status::iteration_limit ? status
                                             : Newton{.tolerance = tolerance}.improve(objective, point, monitor);
  }

 private:
  Status iterate(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
    const Execution& execution = objective.execution();
    detail::Preconditioner preconditioner(objective);
    detail::History history(objective.size(), static_cast<std::size_t>(TUNE("memory", 8)), execution);
    detail::Stopping stopping(objective, tolerance);
    detail::Verdict verdict(objective, tolerance, monitor.report());
    detail::Point previous;
    Vector direction(objective.size());
    double scale = 1;
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      const bool rebuilt = preconditioner.refresh(point);
      if (rebuilt && TUNE("clear", 0)) history.clear();
      monitor.report().solver = std::string(name) + " with " + std::string(preconditioner.description());
      const int mode = TUNE("gamma", 1);
      if (mode == 0 || (mode == 2 && rebuilt && !preconditioner.is_diagonal())) scale = 1;
      if (!history.empty() && mode == 1) {
        detail::add_scaled(execution, point.gradient, -1, previous.gradient, direction.data());
        Vector y = direction;
        preconditioner.solve(direction);
        scale = history.newest_curvature() / detail::dot(execution, y, direction);
      }
      history.direction(
          point.gradient, [&](Vector& v) { preconditioner.solve(v, scale); }, direction);
      const double slope = detail::dot(execution, point.gradient, direction);
      TRACE("it %zu F %.10f pred %.2e scale %.2f passes %zu %s", iteration, point.value, -slope / 2 / point.value,
            scale, objective.passes(), rebuilt ? "R" : " ");
      if (slope <= 0 && stopping.is_reached(point, -slope / 2, preconditioner.is_diagonal())) return Status::converged;

      const detail::LineSearch search{.acceptable_slope = preconditioner.is_diagonal() ? 0.9 : TUNE("slope", 0.3)};
      std::swap(previous, point);
      const double step = slope < 0 ? search(objective, previous, direction, slope, point) : 0;
      if (step == 0) {
        std::swap(previous, point);
        if (history.empty()) return -slope / 2 <= 1e-4 * tolerance * point.value ? Status::converged : Status::stalled;
        history.clear();
        preconditioner.rebuild(point);
        scale = 1;
        continue;
      }
      history.add(previous, point, step * slope);
      if (mode == 2 && !history.empty())
        scale *= std::pow(-step * step * slope / history.newest_curvature(), iteration == 0 ? 1 : TUNE("power", 0.5));
      if (!monitor.step(point.value)) return Status::cancelled;
      if (verdict.separates_completely(point)) return Status::separated;
    }
    return Status::iteration_limit;
  }
};

}  // namespace xlogistic
