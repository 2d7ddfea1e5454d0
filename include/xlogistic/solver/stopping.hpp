#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/objective/curvature.hpp"

namespace xlogistic::detail {

/// When a quasi-Newton method may stop. Every test is a ratio of objectives, so units do not matter.
class Stopping {
 public:
  Stopping(Conditioned& objective, double tolerance)
      : objective_(objective), tolerance_(tolerance), has_bound_(!objective.can_separate()) {}

  /// `predicted` is the fall that the next step promises; `is_rough` says its model has only a diagonal behind it.
  bool is_reached(const Point& point, double predicted, bool is_rough) {
    const double allowed = tolerance_ * point.value;
    const double fall = std::exchange(last_value_, point.value) - point.value;
    // What is left if the predictions keep shrinking at their recent rate.
    rate_ = (rate_ + std::min(predicted / std::exchange(last_predicted_, std::max(predicted, 1e-300)), 1.0)) / 2;
    const double left = predicted / std::max(1 - rate_, 0.02);
    TRACE("  left %.2e fall %.2e bound %.2e\n", left / point.value, fall / point.value,
          has_bound_ ? bound(point) / point.value : 0);
    if (predicted > allowed) return false;
    if (has_bound_ && bound(point) <= allowed) return true;
    // A diagonal cannot see weak directions, so its word needs a wide margin.
    const double margin = is_rough && has_bound_ ? 1e-4 : TUNE("margin", 0.2);
    return left <= margin * allowed && fall <= 500 * margin * allowed &&
           (!has_bound_ || no_outlier_hides_a_fall(point));
  }

 private:
  /// The penalty alone makes F strongly convex, so the gap is at most Σ g²/2λ once the intercept is at its best.
  [[nodiscard]] double bound(const Point& point) const {
    const std::size_t outputs = objective_.outputs();
    const double* intercepts = &point.gradient[objective_.columns() * outputs];
    const Indices columns = objective_.movable_columns();
    double total = sum_over_shares(
        columns.size(), parts_for(objective_.execution(), 4 * objective_.size()), [&](Range range, double& out) {
          double sum = 0;
          for (const std::size_t j : columns.subspan(range.begin, range.size())) {
            double squares = 0;
            for (std::size_t k = 0; k < outputs; ++k) {
              const double slope = point.gradient[j * outputs + k] - objective_.statistics(j).mean * intercepts[k];
              squares += slope * slope;
            }
            sum += squares / (2 * objective_.penalty().ridge(j));
          }
          out = sum;
        });
    // The intercept's curvature is of the order of the loss; a hundredth of that is allowed for.
    for (std::size_t k = 0; k < outputs; ++k) total += 100 * intercepts[k] * intercepts[k] / point.value;
    return total;
  }

  /// A few far values can supply all of a column's curvature and then lose it, which a stale Hessian does not show.
  /// So for such columns, the exact one-parameter Newton step must be small too.
  bool no_outlier_hides_a_fall(const Point& point) {
    const auto is_heavy_tailed = [&](std::size_t j) {
      return objective_.reach(j) * objective_.reach(j) > 400 * objective_.spread(j);
    };
    const auto& columns = objective_.movable_columns();
    // With few rows, even one far value is not many deviations out.
    if (objective_.rows() > 2000 && std::none_of(columns.begin(), columns.end(), is_heavy_tailed)) return true;
    Curvature curvature(objective_);
    curvature.move_to(point);
    Vector diagonal;
    curvature.column_sums(diagonal, true);
    for (const std::size_t j : columns) {
      for (std::size_t p = j * objective_.outputs(); p < (j + 1) * objective_.outputs(); ++p) {
        const double slope = std::abs(point.gradient[p]);
        const double step = slope / (diagonal[p] + objective_.penalty().ridge(j));
        if (step * objective_.reach(j) > 0.3 || step * slope > tolerance_ * point.value) return false;
      }
    }
    return true;
  }

  Conditioned& objective_;
  double tolerance_;
  bool has_bound_;
  double last_value_ = overflowed;
  double last_predicted_ = overflowed;
  double rate_ = 0.5;
};

}  // namespace xlogistic::detail
