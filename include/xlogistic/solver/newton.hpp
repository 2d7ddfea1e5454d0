#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/solver/line_search.hpp"
#include "xlogistic/solver/newton_direction.hpp"
#include "xlogistic/solver/starting_point.hpp"

namespace xlogistic {
namespace detail {

template <class D>
concept DirectionFinder = requires(D& finder, const Point& point, Vector& direction) {
  { finder.find(point, direction) } -> std::same_as<Forecast>;
};

/// The loop of every Newton-type method: minimise a quadratic model, search along the way there, judge the step.
template <DirectionFinder Finder>
Status descend(Conditioned& objective, Finder& finder, Point& point, double tolerance, std::size_t iterations,
               Monitor& monitor) {
  Verdict verdict(objective, tolerance, monitor.report());
  Point previous;
  Vector direction;
  Forecast forecast{overflowed};
  for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
    forecast = finder.find(point, direction);
    // Near an escape, steps must keep their natural length for the verdict to read them.
    const bool is_watched = verdict.can_separate() && forecast.gap < 1e-2 * point.value;
    const LineSearch search{.acceptable_slope = is_watched ? 0.9 : 0.25,
                            .longest = is_watched || objective.penalty().has_bounds() ? 1 : 1e6};
    std::swap(previous, point);
    if (!(forecast.gap > 0) || search(objective, previous, direction, point) == 0) {
      std::swap(previous, point);
      return verdict.at_end(point, forecast, Status::stalled);
    }
    if (!monitor.step(point.value)) return Status::cancelled;
    if (const auto status = verdict.after_step(previous, point, direction, forecast)) return *status;
  }
  return verdict.at_end(point, forecast, Status::iteration_limit);
}

/// Runs `improve(point)` from the starting values, and hands its result back.
template <std::invocable<Point&> Improve>
Status solve_from(Conditioned& objective, Vector& parameters, double tolerance, Monitor& monitor,
                  const Improve& improve) {
  require_positive("tolerance", tolerance);
  Point point = starting_point(objective, std::move(parameters));
  monitor.start(point.value);
  const Status status = improve(point);
  monitor.finish(point.value);
  parameters = std::move(point.parameters);
  return status;
}

}  // namespace detail

/// Newton's method: w ← w - H⁻¹∇F with the exact Hessian, and a line search. Best when the columns are few.
struct Newton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 200;

  static constexpr std::string_view name = "Newton";

  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const {
    return detail::solve_from(objective, parameters, tolerance, monitor,
                              [&](detail::Point& point) { return improve(objective, point, monitor); });
  }

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const {
    detail::NewtonDirection finder(objective);
    return detail::descend(objective, finder, point, tolerance, iterations, monitor);
  }
};

}  // namespace xlogistic
