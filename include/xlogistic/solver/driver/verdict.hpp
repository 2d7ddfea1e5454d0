#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/concept.hpp"

namespace xlogistic::detail {

/// What a quadratic model said of the point that a step left.
struct Forecast {
  /// The fall it predicted, which estimates the distance to the optimum in any units.
  double gap = 0;
  /// It had no curvature left in some direction.
  bool is_singular = false;
  /// No model was affordable, so there is no direction.
  bool is_declined = false;
  /// The step comes from an iterative solve, too rough to show margins settling.
  bool is_inexact = false;
  /// A direction in which its curvature was too small to trust, so that `gap` says nothing of it. Empty if none.
  Vector weak_step{};
};

/// Decides, from the steps of a Newton-type method, whether a finite optimum is reached or none exists.
///
/// A small predicted fall is not enough. On separated data, and behind a far outlier, the fall shrinks while each step
/// still adds about 1 to some margins. A Newton step that moves no margin by 1 proves a finite optimum, since its
/// linearised residuals then weigh every row positively and balance exactly. A step that lowers none proves separation.
class Verdict {
 public:
  Verdict(const Conditioned& objective, double tolerance, FitReport& report)
      : objective_(objective), tolerance_(tolerance), can_separate_(objective.can_separate()), report_(report) {}

  /// Whether the point's own coefficients are a direction of complete separation.
  bool separates_completely(const Point& point) {
    if (objective_.is_separated() && point.value < 1e-5) return true;
    return can_separate_ && classifies_all(objective_, point) && blame(point.parameters, 1e-3);
  }

  /// Only separated data takes the objective this close to 0, though bounds may have kept the optimum finite.
  std::optional<Status> leaves_nothing(const Point& point) {
    if (point.value > 1e-30) return {};
    return can_separate_ ? separated_by(point) : Status::converged;
  }

  std::optional<Status> after_step(const Point& from, const Point& to, const Vector& direction,
                                   const Forecast& forecast) {
    if (separates_completely(to)) return Status::separated;
    // Curvature that stands in for lost curvature may be far too much, and the gap as far too small.
    const double caution = forecast.is_singular && !can_separate_ ? 100 : 1;
    const bool is_close = caution * forecast.gap <= tolerance_ * from.value;
    if (objective_.is_separated() && forecast.gap <= 1e-7) return Status::separated;
    if (!is_close && !can_separate_) return {};
    const Movement moved = movement(objective_, from, to);
    if (const auto status = follow_escape(to, direction, moved, is_close)) return status;
    idle_steps_ = is_close && moved.largest_live > 0.5 ? idle_steps_ + 1 : 0;
    if (!is_close) return {};
    // Each idle step shrinks an outlier's pull by e, so none hides a fall for this long.
    const bool runs_away = forecast.is_singular || idle_steps_ > (forecast.is_inexact ? 10 : 50);
    if (can_separate_ && runs_away && moved.farthest > saturated) return separated_by(to);
    // With no penalty the coefficients themselves are wanted, and a step of δ leaves an error of δ².
    // Rounding may never let the steps get that small.
    const bool wants_digits = can_separate_ && ++close_steps_ < 30;
    if (moved.largest_live <= (wants_digits ? 1e-4 : 0.1)) return Status::converged;
    return {};
  }

  /// Whether the last step was an escape that only a bound will stop. Each such step gains just one unit of margin.
  bool heads_for_a_bound() { return std::exchange(heads_for_a_bound_, false); }

  /// Whether a step is so small, in the objective and for every column, that it can be taken unseen.
  [[nodiscard]] bool is_negligible(const Point& from, const Vector& direction, const Forecast& forecast) const {
    if (can_separate_ || forecast.gap > tolerance_ * from.value) return false;
    const std::size_t outputs = objective_.outputs();
    for (std::size_t j = 0; j < objective_.columns(); ++j) {
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        if (std::abs(direction[p]) * objective_.reach(j) > 0.3) return false;
      }
    }
    return true;
  }

  /// After a step that the line search cut to almost nothing, which belies the model and so proves little.
  std::optional<Status> after_tiny_step(const Point& from, const Point& to, const Forecast& forecast) {
    if (forecast.gap > 1e-12 * to.value && from.value - to.value > 1e-14 * to.value) return {};
    const Status status = at_end(to, forecast, Status::stalled);
    return status == Status::converged && forecast.gap > 1e-9 * to.value ? Status::stalled : status;
  }

  /// When no step from `point` helps, or the iterations ran out; `otherwise` is the status that says so.
  Status at_end(const Point& point, const Forecast& forecast, Status otherwise) {
    const bool is_close = std::abs(forecast.gap) <= tolerance_ * point.value;
    // An escape ends with the last of its curvature, and then the model's gap is only rounding.
    const bool ran_away =
        idle_steps_ > 5 || (is_close && (forecast.is_singular || (is_escaping_ && last_leak_ < 1e-4)));
    if (can_separate_ && ran_away && movement(objective_, point, point).farthest > saturated)
      return separated_by(point);
    return is_close && otherwise == Status::stalled ? Status::converged : otherwise;
  }

 private:
  /// Notes whether a step only raised margins. Returns a status if that settles the fit.
  std::optional<Status> follow_escape(const Point& to, const Vector& direction, const Movement& moved, bool is_close) {
    is_escaping_ = false;
    const bool has_bounds = objective_.penalty().has_bounds();
    if (!(can_separate_ || has_bounds) || !(moved.largest_rise > 0.1)) return {};
    // Along a true escape the other margins settle geometrically. Behind an outlier they never do.
    const double leak = moved.largest_fall / moved.largest_rise;
    settling_steps_ = leak < 1e-6 && leak < 0.7 * last_leak_ ? settling_steps_ + 1 : 0;
    const bool settles = leak < 1e-13 || settling_steps_ > 3;
    last_leak_ = leak;
    is_escaping_ = blame(direction, moved.largest_rise);
    if (can_separate_ && is_escaping_ && settles) return Status::separated;
    if (!settles || !has_bounds) return {};
    heads_for_a_bound_ = objective_.longest_step(to.parameters, direction) < Objective::farthest_step;
    if (!heads_for_a_bound_ && is_close) return end_of_escape();
    return {};
  }

  /// For an escape that would meet a bound, if at all, long after the objective has stopped changing.
  [[nodiscard]] Status end_of_escape() const {
    return can_separate_ && !report_.separating_columns.empty() ? Status::separated : Status::converged;
  }

  Status separated_by(const Point& point) {
    if (!is_escaping_) blame(point.parameters, saturated);
    return Status::separated;
  }

  /// Notes the columns through which `direction` moves margins by a visible part of `rise`.
  /// Returns whether all of those are free to grow that way.
  bool blame(const Vector& direction, double rise) {
    const std::size_t outputs = objective_.outputs();
    bool is_free = true;
    report_.separating_columns.clear();
    for (const std::size_t j : objective_.movable_columns()) {
      bool counts = false;
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        if (std::abs(direction[p]) * objective_.reach(j) <= 1e-5 * rise) continue;
        const bool can_grow = objective_.penalty().lets_grow(j, direction[p]);
        counts = counts || can_grow;
        is_free = is_free && can_grow;
      }
      if (counts) report_.separating_columns.push_back(j);
    }
    return is_free;
  }

  const Conditioned& objective_;
  double tolerance_;
  bool can_separate_;
  FitReport& report_;
  double last_leak_ = 1;
  int settling_steps_ = 0;
  /// Steps in a row that moved margins and gained nothing.
  int idle_steps_ = 0;
  int close_steps_ = 0;
  bool is_escaping_ = false;
  bool heads_for_a_bound_ = false;
};

}  // namespace xlogistic::detail
