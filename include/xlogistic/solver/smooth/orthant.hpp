#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The region around a point in which an objective with L1 or bounds is smooth: each coefficient keeps its sign, or
/// the sign that it is about to take, and those that are held at 0 or on a bound stay there.
class Orthant {
 public:
  explicit Orthant(const Conditioned& objective)
      : objective_(objective), slopes_(objective.size()), is_free_(objective.size()) {}

  void move_to(const Point& point) {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    const std::size_t last = objective_.columns() * outputs;
    for (const Free& free : free_) {
      slopes_[free.parameter] = 0;
      is_free_[free.parameter] = 0;
    }
    free_.clear();
    for (const std::size_t j : objective_.movable_columns()) {
      const double lasso = penalty.lasso(j);
      for (std::size_t k = 0, p = j * outputs; k < outputs; ++k, ++p) {
        const double w = point.parameters[p];
        // Judged with the intercept following, or an off-centre column would only echo the intercept's slope.
        const double slope = point.gradient[p] - objective_.statistics(j).mean * point.gradient[last + k];
        if (w == 0 && std::abs(slope) <= lasso) continue;
        const double sign = std::copysign(1.0, w != 0 ? w : -slope);
        const double lower = lasso > 0 && sign > 0 ? std::max(penalty.lowest(j), 0.0) : penalty.lowest(j);
        const double upper = lasso > 0 && sign < 0 ? std::min(penalty.highest(j), 0.0) : penalty.highest(j);
        if (w == (slope + sign * lasso > 0 ? lower : upper)) continue;
        free_.push_back({p, lower - w, upper - w});
        slopes_[p] = point.gradient[p] + sign * lasso;
        is_free_[p] = 1;
      }
    }
    std::copy_n(&point.gradient[last], outputs, &slopes_[last]);
    std::fill_n(&is_free_[last], outputs, std::uint8_t{1});
  }

  /// The objective's gradient within the region, and 0 for what is held.
  [[nodiscard]] const Vector& slopes() const { return slopes_; }
  [[nodiscard]] const Array<std::uint8_t>& is_free() const { return is_free_; }

  /// Cuts a direction of descent back to the region. Returns false if little of its descent is left; then the
  /// parameters that were cut are held from now on, and a new direction is needed.
  bool confine(Vector& direction) {
    const std::size_t outputs = objective_.outputs();
    const std::size_t last = objective_.columns() * outputs;
    const double promised = dot(objective_.execution(), slopes_, direction);
    for (std::size_t p = 0; p < last; ++p) direction[p] *= is_free_[p];
    std::vector<std::size_t> cut;
    for (const Free& free : free_) {
      const std::size_t p = free.parameter;
      const double wanted = direction[p];
      // One that was cut before still goes to its edge, if that is downhill.
      direction[p] = is_free_[p] != 0 ? std::clamp(wanted, free.least_step, free.most_step) : free.held_step;
      if (direction[p] == wanted) continue;
      cut.push_back(static_cast<std::size_t>(&free - free_.data()));
      // The score at the means stays as planned.
      if (objective_.has_intercept())
        direction[last + p % outputs] += objective_.statistics(p / outputs).mean * (wanted - direction[p]);
    }
    if (dot(objective_.execution(), slopes_, direction) <= 0.3 * promised) return true;
    for (const std::size_t f : cut) {
      const std::size_t p = free_[f].parameter;
      free_[f].held_step = slopes_[p] * direction[p] < 0 ? direction[p] : 0;
      is_free_[p] = 0;
    }
    return cut.empty();
  }

 private:
  struct Free {
    std::size_t parameter;
    double least_step;
    double most_step;
    double held_step = 0;
  };

  const Conditioned& objective_;
  Vector slopes_;
  Array<std::uint8_t> is_free_;
  std::vector<Free> free_;
};

}  // namespace xlogistic::detail
