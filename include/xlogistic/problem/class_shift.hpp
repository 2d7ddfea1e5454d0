#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The c that minimises the penalty of w - c within the bounds, where w is one column's coefficient for each class.
/// Softmax does not see c, so nothing but the penalty settles it, and coordinate descent would only creep there.
inline double best_class_shift(const Penalty& penalty, std::size_t column, std::span<const double> w) {
  const double ridge = penalty.ridge(column);
  const double lasso = penalty.lasso(column);
  // How steeply the penalty drops as c leaves `from` in the direction of `sign`.
  const auto descent = [&](double from, double sign) {
    double sum = 0;
    for (const double value : w) sum += ridge * sign * (value - from) + (sign * (value - from) > 0 ? lasso : -lasso);
    return sum;
  };
  const double sign = descent(0, 1) > 0 ? 1 : -1;
  double shift = 0;
  // Walk from kink to kink, while the slope is more than the rounding of a sum of L1 terms.
  constexpr double rounding = 1e-9;
  for (std::size_t kinks = 0; kinks < w.size() && descent(shift, sign) > rounding * lasso; ++kinks) {
    double kink = sign * unbounded;
    for (const double value : w) kink = sign * (value - shift) > 0 && sign * (value - kink) < 0 ? value : kink;
    const double stride = ridge > 0 ? descent(shift, sign) / (ridge * static_cast<double>(w.size())) : unbounded;
    if (stride < sign * (kink - shift)) {
      shift += sign * stride;
      break;
    }
    shift = kink;
  }
  const auto [lowest, highest] = std::ranges::minmax(w);
  return std::clamp(shift, std::min(highest - penalty.highest(column), 0.0),
                    std::max(lowest - penalty.lowest(column), 0.0));
}

/// Adds each column's best shift to the direction. Returns the decrease that this brings.
inline double shift_classes(const Conditioned& objective, const Point& point, Vector& direction) {
  const std::size_t outputs = objective.outputs();
  if (outputs == 1) return 0;
  const Penalty& penalty = objective.penalty();
  Vector w(outputs);
  double decrease = 0;
  for (const std::size_t j : objective.movable_columns()) {
    for (std::size_t k = 0; k < outputs; ++k) w[k] = point.parameters[j * outputs + k] + direction[j * outputs + k];
    const double shift = is_zero(w) ? 0 : best_class_shift(penalty, j, w);
    for (std::size_t k = 0; shift != 0 && k < outputs; ++k) {
      direction[j * outputs + k] = (w[k] - shift) - point.parameters[j * outputs + k];
      decrease += penalty.value(j, w[k]) - penalty.value(j, w[k] - shift);
    }
  }
  return decrease;
}

}  // namespace xlogistic::detail
