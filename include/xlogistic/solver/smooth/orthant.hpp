#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xlogistic/problem/class_shift.hpp"
#include "xlogistic/problem/optimality.hpp"

namespace xlogistic::detail {

/// The region around a point in which an objective with L1 or bounds is smooth: each coefficient keeps its sign, or
/// the sign that it is about to take, and those that are optimal at 0 or on a bound stay there.
class Orthant {
 public:
  explicit Orthant(const Conditioned& objective)
      : objective_(objective), slopes_(objective.size()), is_free_(objective.size()) {}

  void move_to(const Point& point) {
    const Penalty& penalty = objective_.penalty();
    for (const Free& free : free_) {
      slopes_[free.parameter] = 0;
      is_free_[free.parameter] = 0;
    }
    free_.clear();
    const auto release = [&](std::size_t j, std::size_t p, OneSidedSlopes sides) {
      if (sides.violation() == 0 && sides.left != sides.right) return;
      const double w = point.parameters[p];
      const double lasso = penalty.lasso(j);
      const double sign = std::copysign(1.0, w != 0 ? w : -sides.violation());
      const double lower = lasso > 0 && sign > 0 ? std::max(penalty.lowest(j), 0.0) : penalty.lowest(j);
      const double upper = lasso > 0 && sign < 0 ? std::min(penalty.highest(j), 0.0) : penalty.highest(j);
      free_.push_back({p, lower - w, upper - w});
      slopes_[p] = point.gradient[p] + sign * lasso;
      is_free_[p] = 1;
    };
    scan_optimality(objective_, objective_.movable_columns(), point.parameters, point.gradient, release);
    const std::size_t outputs = objective_.outputs();
    std::copy_n(point.gradient.end() - outputs, outputs, slopes_.end() - outputs);
    std::fill_n(is_free_.end() - outputs, outputs, std::uint8_t{1});
  }

  /// The objective's gradient within the region, and 0 for what is held.
  [[nodiscard]] const Vector& slopes() const { return slopes_; }
  [[nodiscard]] const Array<std::uint8_t>& is_free() const { return is_free_; }

  /// Cuts a direction of descent back to the region. While that leaves little of its descent, the parameters that were
  /// cut are held, and aim_again(direction) writes a new direction.
  ///
  /// No smooth step sees the L1 term's preference among equivalent coefficients of a softmax, so the best shift of the
  /// classes replaces the direction where it gains more. Returns what that shift gains.
  double confine_or_shift(const Point& point, Vector& direction, Callback<Vector&> aim_again) {
    // Each retry holds at least one more parameter, and a few nearly always suffice.
    constexpr int most_retries = 20;
    const double decrease = -dot(objective_.execution(), slopes_, direction) / 2;
    for (int retries = 0; !confine(direction) && retries < most_retries; ++retries) aim_again(direction);
    Vector shift(objective_.outputs() > 1 ? direction.size() : 0);
    const double gain = shift_classes(objective_, point, shift);
    if (gain > std::max(decrease, 0.0)) direction = std::move(shift);
    return gain;
  }

 private:
  struct Free {
    std::size_t parameter;
    double least_step;
    double most_step;
    double held_step = 0;
  };

  /// Returns whether enough of the descent is left.
  bool confine(Vector& direction) {
    const std::size_t outputs = objective_.outputs();
    const std::size_t last = objective_.columns() * outputs;
    const double first_slope = dot(objective_.execution(), slopes_, direction);
    for (std::size_t p = 0; p < last; ++p) direction[p] *= is_free_[p];
    std::vector<std::size_t> cut;
    for (const Free& free : free_) {
      const std::size_t p = free.parameter;
      const double wanted = direction[p];
      // A parameter that was cut before still goes to its edge, if that is downhill.
      direction[p] = is_free_[p] != 0 ? std::clamp(wanted, free.least_step, free.most_step) : free.held_step;
      if (direction[p] == wanted) continue;
      cut.push_back(static_cast<std::size_t>(&free - free_.data()));
      // The score at the means stays as planned.
      if (objective_.has_intercept())
        direction[last + p % outputs] += objective_.statistics(p / outputs).mean * (wanted - direction[p]);
    }
    // With less than this share of the slope, a new direction gains more than it costs.
    constexpr double enough_descent = 0.3;
    if (dot(objective_.execution(), slopes_, direction) <= enough_descent * first_slope) return true;
    for (const std::size_t f : cut) {
      const std::size_t p = free_[f].parameter;
      free_[f].held_step = slopes_[p] * direction[p] < 0 ? direction[p] : 0;
      is_free_[p] = 0;
    }
    return cut.empty();
  }

  const Conditioned& objective_;
  Vector slopes_;
  Array<std::uint8_t> is_free_;
  std::vector<Free> free_;
};

}  // namespace xlogistic::detail
