#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/report.hpp"
#include "xlogistic/separation/lone_separation.hpp"
#include "xlogistic/separation/margins.hpp"

namespace xlogistic::detail {

/// Watches a fit for separation, where no finite optimum exists (Albert and Anderson, 1984).
///
/// On separated data the predicted decrease shrinks, yet each Newton step still adds about 1 to some margins. A far
/// outlier looks the same for a while. They differ in the other margins: along an escape to infinity those settle, and
/// a step that raises some margins and lowers none proves separation.
class SeparationMonitor {
 public:
  /// What is known about a step with the true curvature.
  struct Step {
    const Vector& direction;
    Movement moved;
    double decrease;
    /// The objective was already within the allowed gap.
    bool is_close;
    bool is_singular;
    bool is_iterative;
  };

  /// `columns` receives the columns that take part in a separation.
  SeparationMonitor(Conditioned& objective, std::vector<std::size_t>& columns, bool can_separate)
      : objective_(objective), columns_(columns), can_separate_(can_separate) {}

  /// After any step: the point's own coefficients may separate the classes completely.
  std::optional<Status> check_point(const Point& point) {
    // Only separated data takes the objective this close to 0, though bounds may have kept the optimum finite.
    constexpr double nothing_left = 1e-30;
    constexpr double little_left = 1e-5;
    if (std::abs(point.value) <= nothing_left) return can_separate_ ? separated_by(point) : Status::converged;
    if (can_separate_ && objective_.is_separated() && point.value < little_left) return Status::separated;
    if (can_separate_ && classifies_all(objective_, point) && name_columns(point.parameters, clear_margin))
      return Status::separated;
    return {};
  }

  std::optional<Status> check_step(const Point& point, const Step& step) {
    // When separation is known beforehand, the fit only goes on until the other coefficients have settled.
    constexpr double settled_decrease = 1e-7;
    if (can_separate_ && objective_.is_separated() && step.decrease <= settled_decrease) return Status::separated;
    if (const std::optional<Status> status = follow_escape(point, step)) return status;

    // A step is idle if it moves some margin and gains nothing. Each idle step divides an outlier's gradient by e, so
    // after 50 of them (e⁵⁰ is 5·10²¹) no outlier can still hide a decrease. Iterative steps cost too much for that.
    constexpr double idle_move = 0.5;
    idle_steps_ = step.is_close && step.moved.largest_live > idle_move ? idle_steps_ + 1 : 0;
    const int most_idle_steps = step.is_iterative ? 10 : 50;
    const bool runs_away = step.is_close && (step.is_singular || idle_steps_ > most_idle_steps);
    if (can_separate_ && runs_away && step.moved.farthest > saturated) return separated_by(point);
    return {};
  }

  /// Whether the last step was an escape that only a bound will stop. Each such step gains just one unit of margin.
  bool heads_for_a_bound() { return std::exchange(heads_for_a_bound_, false); }

  /// For a fit that can go no further. An escape ends when the last of its curvature is lost in rounding.
  bool has_run_away(const Point& point, bool is_singular, bool is_close) {
    constexpr int several_idle_steps = 5;
    constexpr double nearly_settled = 1e-4;
    const bool was_escaping = idle_steps_ > several_idle_steps ||
                              (is_close && (is_singular || (is_escaping_ && last_leak_ < nearly_settled)));
    if (!can_separate_ || !was_escaping || movement(objective_, point, point).farthest <= saturated) return false;
    separated_by(point);
    return true;
  }

  /// Whether some column separates the data by itself. The pass that this takes is made at most once.
  bool has_lone_separator() {
    if (!can_separate_ || std::exchange(has_checked_columns_, true)) return false;
    columns_ = lone_separating_columns(objective_);
    return !columns_.empty();
  }

  /// Call when a fit ends. Where a coefficient moves scores very far, the slope along an escape can be lost in
  /// rounding, so that a separated fit seems to have converged.
  Status recheck(const Point& point, Status status) {
    if (!can_separate_ || (status != Status::converged && status != Status::stalled)) return status;
    for (std::size_t p = 0; p < objective_.columns() * objective_.outputs(); ++p) {
      if (std::abs(point.parameters[p]) * objective_.reach(p / objective_.outputs()) > saturated)
        return has_lone_separator() ? Status::separated : status;
    }
    return status;
  }

 private:
  /// Notes whether a step only raised margins. Returns a status if that settles the fit.
  std::optional<Status> follow_escape(const Point& point, const Step& step) {
    is_escaping_ = false;
    constexpr double visible_rise = 0.1;
    const bool has_bounds = objective_.penalty().has_bounds();
    if (!(can_separate_ || has_bounds) || !(step.moved.largest_rise > visible_rise)) return {};

    // The leak is the largest drop of a margin over the largest rise. Along a true escape it shrinks geometrically,
    // down to rounding. Behind an outlier it never does.
    constexpr double small_leak = 1e-6;
    constexpr double geometric = 0.7;
    constexpr int steps_in_a_row = 3;
    const double leak = step.moved.largest_drop / step.moved.largest_rise;
    settling_steps_ = leak < small_leak && leak < geometric * last_leak_ ? settling_steps_ + 1 : 0;
    last_leak_ = leak;
    const bool has_settled = leak < objective_rounding || settling_steps_ > steps_in_a_row;
    is_escaping_ = name_columns(step.direction, step.moved.largest_rise);
    if (can_separate_ && is_escaping_ && has_settled) return Status::separated;
    if (!has_settled || !has_bounds) return {};

    heads_for_a_bound_ = objective_.longest_step(point.parameters, step.direction) < Objective::farthest_step;
    if (heads_for_a_bound_ || !step.is_close) return {};
    // This escape would meet a bound, if at all, long after the objective has stopped changing.
    return can_separate_ && !columns_.empty() ? Status::separated : Status::converged;
  }

  Status separated_by(const Point& point) {
    if (!is_escaping_) name_columns(point.parameters, saturated);
    return Status::separated;
  }

  /// Notes the columns through which `direction` moves margins by a visible share of `rise`.
  /// Returns whether all of those are free to grow that way.
  bool name_columns(const Vector& direction, double rise) {
    constexpr double visible_share = 1e-5;
    const std::size_t outputs = objective_.outputs();
    bool are_free = true;
    columns_.clear();
    for (const std::size_t j : objective_.movable_columns()) {
      bool takes_part = false;
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        if (std::abs(direction[p]) * objective_.reach(j) <= visible_share * rise) continue;
        const bool can_grow = objective_.penalty().lets_grow(j, direction[p]);
        takes_part = takes_part || can_grow;
        are_free = are_free && can_grow;
      }
      if (takes_part) columns_.push_back(j);
    }
    return are_free;
  }

  Conditioned& objective_;
  std::vector<std::size_t>& columns_;
  bool can_separate_;
  double last_leak_ = 1;
  int settling_steps_ = 0;
  int idle_steps_ = 0;
  bool is_escaping_ = false;
  bool heads_for_a_bound_ = false;
  bool has_checked_columns_ = false;
};

}  // namespace xlogistic::detail
