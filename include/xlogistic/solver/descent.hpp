#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/solver/line_search.hpp"
#include "xlogistic/solver/starting_point.hpp"
#include "xlogistic/solver/verdict.hpp"

namespace xlogistic::detail {

template <class D>
concept DirectionFinder = requires(D& finder, const Point& point, Vector& direction) {
  { finder.find(point, direction) } -> std::same_as<Forecast>;
};

/// The loop of every Newton-type method: minimise a quadratic model, search along the way there, judge the step.
struct Descent {
  double tolerance;
  std::size_t iterations;
  /// Saves a pass by ending before a last step that is too small to need checking, and leaving it in `direction`.
  bool leaves_last_step = false;

  Vector direction{};
  bool has_last_step = false;
  Point previous{};

  template <DirectionFinder Finder>
  Status run(Conditioned& objective, Finder& finder, Point& point, Monitor& monitor) {
    Verdict verdict(objective, tolerance, monitor.report());
    Forecast forecast{overflowed};
    has_last_step = false;
    bool awaits_check = false;
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      forecast = finder.find(point, direction);
      if (forecast.is_declined) return Status::stalled;
      // A step can bring in columns that its model left out. So with L1 the gap only counts at a point that a step for
      // this penalty has led to, where all columns have been checked again.
      const bool is_checked = iteration > 0 || forecast.gap <= 1e-6 * tolerance * point.value;
      if (std::exchange(awaits_check, false) && forecast.gap <= tolerance * point.value) return Status::converged;
      has_last_step = leaves_last_step && is_checked && verdict.is_negligible(point, direction, forecast);
      if (has_last_step) return Status::converged;
      // Near an escape, steps must keep their natural length for the verdict to read them.
      const bool is_watched = verdict.can_separate() && forecast.gap < 1e-2 * point.value;
      const bool may_lengthen = !is_watched && objective.penalty().l1 == 0;
      const LineSearch search{.acceptable_slope = may_lengthen ? 0.25 : 0.9,
                              .longest = may_lengthen ? objective.longest_step(point.parameters, direction) : 1};
      std::swap(previous, point);
      const double step = forecast.gap > 0 ? search(objective, previous, direction, point) : 0;
      if (step == 0) {
        std::swap(previous, point);
        return verdict.at_end(point, forecast, Status::stalled);
      }
      if (!monitor.step(point.value)) return Status::cancelled;
      if (const auto status = verdict.leaves_nothing(point)) return *status;
      // A step that rounding has cut short moves nothing, which proves nothing.
      if (step < 1e-3 && forecast.gap <= 1e-12 * point.value) return verdict.at_end(point, forecast, Status::stalled);
      if (step < 1e-3) continue;
      // Only a whole step lands on exact zeros.
      if (step != 1 && objective.penalty().l1 > 0 && forecast.gap > 1e-6 * tolerance * point.value) continue;
      const std::optional<Status> status = verdict.after_step(previous, point, direction, forecast);
      awaits_check = status == Status::converged && !objective.penalty().is_smooth() &&
                     forecast.gap > 1e-6 * tolerance * point.value;
      if (status && !awaits_check) return *status;
    }
    return verdict.at_end(point, forecast, Status::iteration_limit);
  }
};

template <class S>
concept Improver = requires(const S& solver, Conditioned& objective, Point& point, Monitor& monitor) {
  { solver.improve(objective, point, monitor) } -> std::same_as<Status>;
};

/// Evaluates the starting values, has the solver improve them, and hands the result back.
template <Improver S>
Status solve_from(const S& solver, Conditioned& objective, Vector& parameters, Monitor& monitor) {
  require_positive("tolerance", solver.tolerance);
  Point point = starting_point(objective, std::move(parameters));
  monitor.start(point.value);
  const Status status = solver.improve(objective, point, monitor);
  monitor.finish(point.value);
  parameters = std::move(point.parameters);
  return status;
}

}  // namespace xlogistic::detail
