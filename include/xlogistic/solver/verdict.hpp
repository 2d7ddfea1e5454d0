#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "xlogistic/objective/margins.hpp"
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
    const bool is_close = forecast.gap <= tolerance_ * from.value;
    if (objective_.is_separated() && forecast.gap <= 1e-7) return Status::separated;
    if (!is_close && !can_separate_) return {};
    const Movement moved = movement(objective_, from, to);
    is_escaping_ = false;
    if (can_separate_ && moved.largest_rise > 0.1) {
      // Along a true escape the other margins settle geometrically. Behind an outlier they never do.
      const double leak = moved.largest_fall / moved.largest_rise;
      settling_steps_ = leak < 1e-6 && leak < 0.7 * last_leak_ ? settling_steps_ + 1 : 0;
      const bool settles = leak < 1e-13 || settling_steps_ > 3;
      last_leak_ = leak;
      is_escaping_ = blame(direction, moved.largest_rise);
      if (is_escaping_ && settles) return Status::separated;
    }
    if (!is_close) return {};
    idle_steps_ = moved.largest_live > 0.5 ? idle_steps_ + 1 : 0;
    const bool runs_away = forecast.is_singular || (forecast.is_inexact && idle_steps_ > 10);
    if (can_separate_ && runs_away && moved.farthest > saturated) return separated_by(to);
    // With no penalty the coefficients themselves are wanted, and a step of δ leaves an error of δ².
    if (moved.largest_live <= (can_separate_ ? 1e-4 : 0.1)) return Status::converged;
    return {};
  }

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

  /// When no step from `point` helps, or the iterations ran out; `otherwise` is the status that says so.
  Status at_end(const Point& point, const Forecast& forecast, Status otherwise) {
    if (forecast.gap > tolerance_ * point.value) return otherwise;
    if (can_separate_ && (is_escaping_ || forecast.is_singular) &&
        movement(objective_, point, point).farthest > saturated) {
      return separated_by(point);
    }
    return otherwise == Status::stalled ? Status::converged : otherwise;
  }

 private:
  /// A margin at which a row's curvature can be lost beside that of correlated columns.
  static constexpr double saturated = 12;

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
  bool is_escaping_ = false;
};

}  // namespace xlogistic::detail
