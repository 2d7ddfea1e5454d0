#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// Sets the intercepts at which each class gets its share of the weight, if the coefficients are 0.
inline void set_base_rates(const Objective& objective, Vector& parameters) {
  if (!objective.has_intercept()) return;
  const Observations& observations = objective.observations();
  const std::size_t outputs = objective.outputs();
  double* intercepts = &parameters[objective.columns() * outputs];
  objective.family().base_scores(observations.class_totals, intercepts);
  for (std::size_t k = 0; k < outputs; ++k) intercepts[k] -= observations.mean_offset(k);
  centre_across_outputs(intercepts, outputs);
}

/// The loss at the base rates, without offsets.
inline double base_loss(const Objective& objective) {
  const Observations& observations = objective.observations();
  if (!objective.has_intercept()) return std::log(static_cast<double>(observations.class_totals.size()));
  double entropy = 0;
  for (const double weight : observations.class_totals)
    entropy -= weight / observations.total * std::log(weight / observations.total);
  return entropy;
}

/// The given parameters, evaluated, unless the base rates are better: far from the data there is no curvature to go by.
inline Point starting_point(Conditioned& objective, Vector parameters) {
  const Penalty& penalty = objective.penalty();
  const auto evaluated = [&](Vector values) {
    for (std::size_t p = 0; penalty.has_bounds() && p < values.size(); ++p) {
      values[p] = std::clamp(values[p], penalty.lower[p / objective.outputs()], penalty.upper[p / objective.outputs()]);
    }
    Point point;
    point.parameters = std::move(values);
    objective.evaluate(point);
    return point;
  };
  Point given;
  given.value = overflowed;
  if (!is_zero(parameters)) {
    if (penalty.is_smooth()) centre_across_outputs(parameters, objective.outputs());
    given = evaluated(std::move(parameters));
    if (given.value <= base_loss(objective)) return given;
    parameters = Vector(objective.size());
  }
  set_base_rates(objective, parameters);
  Point base = evaluated(std::move(parameters));
  return given.value < base.value ? std::move(given) : std::move(base);
}

}  // namespace xlogistic::detail
