#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/solver/driver/outliers.hpp"

namespace xlogistic::detail {

/// When a quasi-Newton method may stop. Every test is a ratio of objectives, so units do not matter.
class Stopping {
 public:
  Stopping(Conditioned& objective, double tolerance) : objective_(objective), tolerance_(tolerance) {}

  /// `predicted` is the fall that the next step promises; `is_rough` says its model has only a diagonal behind it.
  bool is_reached(const Point& point, double predicted, bool is_rough) {
    const double allowed = tolerance_ * point.value;
    values_.push_back(point.value);
    quiet_iterations_ = predicted <= 10 * allowed ? quiet_iterations_ + 1 : 0;
    const bool gains_digits = !is_rough && predicted < last_predicted_ / 4;
    // What is left if the predictions keep shrinking at their recent rate.
    rate_ = (rate_ + std::min(predicted / std::exchange(last_predicted_, std::max(predicted, 1e-300)), 1.0)) / 2;
    const double left = predicted / std::max(1 - rate_, 0.02);
    if (predicted > allowed || (gains_digits && predicted > worth_handing_over(point))) return false;
    if (predicted <= 1e-24 * point.value || bound(point) <= allowed) return true;
    // A diagonal cannot see weak directions, and a long run shows that a sample has missed some.
    // Then the last fifth of the run must also have gained next to nothing.
    const std::size_t window = std::max<std::size_t>(5, values_.size() / 5);
    const bool has_settled = is_rough || values_.size() > 40
                                 ? quiet_iterations_ >= window && fall_over(window) <= allowed
                                 : fall_over(1) <= 100 * allowed;
    // Newton's method finishes a fit that may be separated, and sees outliers by itself.
    return has_settled && left <= 0.2 * allowed &&
           (objective_.can_separate() || !outlier_hides_a_fall(objective_, point, tolerance_));
  }

  /// Whether the penalty is so weak that it proves nothing about the gap.
  [[nodiscard]] bool leaves_doubt(const Point& point) const { return bound(point) > point.value; }

 private:
  /// Newton's method finishes a fit that may be separated. From this gap it needs only one of its dear steps.
  [[nodiscard]] double worth_handing_over(const Point& point) const {
    if (!objective_.can_separate()) return overflowed;
    const double for_any_rows = 1e-11 * point.value;
    return objective_.has_heavy_tails() ? std::min(for_any_rows, 1e-8 / static_cast<double>(objective_.rows()))
                                        : for_any_rows;
  }

  [[nodiscard]] double fall_over(std::size_t iterations) const {
    return iterations < values_.size() ? values_[values_.size() - 1 - iterations] - values_.back() : overflowed;
  }

  /// A ridge alone makes F strongly convex, so the gap is at most Σ g²/2λ once the intercept is at its best.
  [[nodiscard]] double bound(const Point& point) const {
    if (!objective_.penalty().is_smooth()) return overflowed;
    const std::size_t outputs = objective_.outputs();
    const double* intercepts = &point.gradient[objective_.columns() * outputs];
    const Indices columns = objective_.movable_columns();
    const auto add_up = [&](Range range, double& out) {
      double sum = 0;
      for (const std::size_t j : columns.subspan(range.begin, range.size())) {
        double squares = 0;
        for (std::size_t k = 0; k < outputs; ++k) {
          const double slope = point.gradient[j * outputs + k] - objective_.statistics(j).mean * intercepts[k];
          squares += slope * slope;
        }
        sum += squares / (2 * objective_.penalty().ridge(j) + 1e-200);
      }
      out = sum;
    };
    double total = sum_over_shares(columns.size(), parts_for(objective_.execution(), objective_.size()), add_up);
    // The intercept's curvature is of the order of the loss; a hundredth of that is allowed for.
    for (std::size_t k = 0; k < outputs; ++k) total += 100 * intercepts[k] * intercepts[k] / point.value;
    return total;
  }

  Conditioned& objective_;
  double tolerance_;
  std::vector<double> values_;
  double last_predicted_ = overflowed;
  double rate_ = 0.5;
  std::size_t quiet_iterations_ = 0;
};

}  // namespace xlogistic::detail
