#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/problem/conditioned.hpp"
#include "xlogistic/solver/driver/line_search.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/solver/driver/verdict.hpp"
#include "xlogistic/solver/driver/weak_search.hpp"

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
  bool awaits_check = false;
  Point previous{};

  template <DirectionFinder Finder>
  Status run(Conditioned& objective, Finder& finder, Point& point, Monitor& monitor) {
    Verdict verdict(objective, tolerance, monitor.report());
    Forecast forecast{overflowed};
    has_last_step = false;
    awaits_check = false;
    for (std::size_t iteration = 0; iteration < iterations; ++iteration) {
      forecast = finder.find(point, direction);
      if (forecast.is_declined) return Status::stalled;
      const std::optional<Status> status = can_stop_before_step(verdict, point, forecast, iteration)
                                               ? Status::converged
                                               : take_step(objective, verdict, point, forecast, monitor);
      // The model cannot speak for its weak direction, and may be creeping along it.
      const bool is_due = status ? status == Status::converged : iteration % 4 == 3 && !objective.can_separate();
      if (is_due && gains_unforeseen(objective, point, forecast)) continue;
      if (status) return *status;
    }
    return verdict.at_end(point, forecast, Status::iteration_limit);
  }

 private:
  std::optional<Status> take_step(Conditioned& objective, Verdict& verdict, Point& point, const Forecast& forecast,
                                  Monitor& monitor) {
    const LineSearch search = search_from(objective, point, forecast);
    const double step = forecast.gap > 0 ? search(objective, point, direction, previous) : 0;
    if (step == 0) return verdict.at_end(point, forecast, Status::stalled);
    std::swap(previous, point);
    if (!monitor.step(point.value)) return Status::cancelled;
    const std::optional<Status> status = judge(objective, verdict, point, forecast, step);
    if (!status && verdict.heads_for_a_bound()) leap(objective, point);
    return status;
  }

  /// Follows the last direction as far as the bounds allow, unless that does harm.
  void leap(Conditioned& objective, Point& point) {
    objective.take_step(point.parameters, objective.longest_step(point.parameters, direction), direction,
                        previous.parameters);
    objective.evaluate(previous);
    if (previous.value <= (1 + 1e-13) * point.value) std::swap(previous, point);
  }

  bool gains_unforeseen(Conditioned& objective, Point& point, const Forecast& forecast) {
    const double least = std::max(tolerance / 100, 1e-10) * point.value;
    if (forecast.weak_step.empty() || !search_weak_direction(objective, point, forecast.weak_step, least, previous))
      return false;
    std::swap(previous, point);
    has_last_step = awaits_check = false;
    return true;
  }

  [[nodiscard]] bool is_trivial(const Point& point, const Forecast& forecast) const {
    return forecast.gap <= 1e-6 * tolerance * point.value;
  }

  /// A step can bring in columns that its model left out. So with L1 the gap only counts at a point that a step for
  /// this penalty has led to, where all columns have been checked again.
  bool can_stop_before_step(const Verdict& verdict, const Point& point, const Forecast& forecast,
                            std::size_t iteration) {
    if (std::exchange(awaits_check, false) && forecast.gap <= tolerance * point.value) return true;
    has_last_step = leaves_last_step && (iteration > 0 || is_trivial(point, forecast)) &&
                    verdict.is_negligible(point, direction, forecast);
    return has_last_step;
  }

  [[nodiscard]] LineSearch search_from(const Conditioned& objective, const Point& point,
                                       const Forecast& forecast) const {
    // Near an escape, steps must keep their natural length for the verdict to read them.
    const bool is_watched = objective.can_separate() && forecast.gap < 1e-2 * point.value;
    if (is_watched || objective.penalty().l1 > 0) return {.acceptable_slope = 0.9, .longest = 1};
    return {.acceptable_slope = 0.25, .longest = objective.longest_step(point.parameters, direction)};
  }

  std::optional<Status> judge(const Conditioned& objective, Verdict& verdict, const Point& point,
                              const Forecast& forecast, double step) {
    if (const auto status = verdict.leaves_nothing(point)) return status;
    if (step < 1e-3) return verdict.after_tiny_step(previous, point, forecast);
    // Only a whole step lands on exact zeros.
    if (step != 1 && objective.penalty().l1 > 0 && !is_trivial(point, forecast)) return {};
    const std::optional<Status> status = verdict.after_step(previous, point, direction, forecast);
    awaits_check = status == Status::converged && !objective.penalty().is_smooth() && !is_trivial(point, forecast);
    return awaits_check ? std::nullopt : status;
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
