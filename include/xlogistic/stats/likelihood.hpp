#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "xlogistic/stats/row_effects.hpp"

namespace xlogistic::detail {

/// An unpenalised objective with other observations.
inline Conditioned with_observations(const Conditioned& objective, const Observations& observations) {
  Conditioned result(objective.matrix(), observations, objective.penalty(), objective.has_intercept(),
                     objective.statistics());
  result.set_aliased(objective.aliased_columns());
  return result;
}

/// The mean log-loss, less Firth's ½·log det(information)/S if asked for, and Newton's method on it. Unlike the
/// solvers it can hold one contrast still, and it takes flat directions in its stride.
class Likelihood {
 public:
  struct State {
    Point point;
    /// What the steps are solved with.
    Information curvature;
  };

  Likelihood(Conditioned& objective, bool firth) : objective_(objective), firth_(firth) {}

  [[nodiscard]] Conditioned& objective() const { return objective_; }

  [[nodiscard]] State at(Vector parameters) const {
    Point point{std::move(parameters), {}, {}};
    objective_.evaluate(point);
    Information information(objective_, point);
    if (!firth_ || point.value == overflowed) return {std::move(point), std::move(information)};
    return with_firth_term(std::move(point), information);
  }

  /// One step, shortened until it helps, that leaves held·parameters alone if `held` is given.
  /// Returns the fall that it promised, or `overflowed` if it could not keep that promise at all.
  double step(State& state, const Vector* held = nullptr) const {
    const Execution& execution = objective_.execution();
    Vector uphill = state.curvature.solve(state.point.gradient);
    if (held != nullptr) {
      const Vector along = state.curvature.solve(*held);
      add_scaled(execution, uphill, -dot(execution, *held, uphill) / std::max(dot(execution, *held, along), 1e-300),
                 along, uphill.data());
    }
    const double promised = dot(execution, state.point.gradient, uphill) / 2;
    for (int halvings = 0; halvings < 60; ++halvings) {
      Vector parameters;
      objective_.take_step(state.point.parameters, -std::ldexp(1.0, -halvings), uphill, parameters);
      State next = at(std::move(parameters));
      if (next.point.value > state.point.value - 0.2 * std::ldexp(promised, -halvings) + rounding(state)) continue;
      state = std::move(next);
      return promised;
    }
    return overflowed;
  }

  /// Returns whether it got to where a step promises less than `tolerance` of log-likelihood.
  bool minimise(State& state, double tolerance, const Vector* held = nullptr, std::size_t* steps = nullptr) const {
    for (int iteration = 0; iteration < 500 && state.point.value != overflowed; ++iteration) {
      const double promised = step(state, held);
      if (promised == overflowed) return false;
      if (steps != nullptr) ++*steps;
      if (promised <= tolerance / objective_.total_weight() + 1e-8 * rounding(state)) return true;
    }
    return false;
  }

 private:
  static double rounding(const State& state) { return 1e-13 * (1 + std::abs(state.point.value)); }

  /// Firth's term acts as half of each row's leverage h added to each class: the residual gains h·(p - ½).
  [[nodiscard]] State with_firth_term(Point point, const Information& information) const {
    if (information.is_singular()) {
      point.value = overflowed;
      return {std::move(point), information};
    }
    const double total = objective_.total_weight();
    Curvature curvature(objective_);
    curvature.move_to(point);
    const Vector variances = score_variances(objective_.matrix(), information.inverse(1));
    Observations augmented = objective_.observations();
    augmented.weights = Vector(objective_.own_rows());
    const auto add_leverage = [&](const Block& block, double& /*total*/) {
      curvature.weigh({0}, {block.first, block.first + block.count}, block.values[0]);
      for (std::size_t r = 0, i = block.first; r < block.count; ++r, ++i) {
        const double leverage = block.values[0][r] * variances[i];
        augmented.weights[i] = objective_.observations().weight(i) + leverage;
        block.values[0][r] = leverage * (curvature.probabilities(0)[i] - 0.5);
      }
    };
    Vector pull;
    objective_.sweep(1, nullptr, add_leverage, &pull);
    add_scaled(objective_.execution(), point.gradient, 1 / total, pull, point.gradient.data());
    point.value -= information.log_determinant() / (2 * total);
    // The plain information would overshoot twofold where leverages are near 1.
    Conditioned heavier = with_observations(objective_, augmented);
    Information steering(heavier, point);
    return {std::move(point), std::move(steering)};
  }

  Conditioned& objective_;
  bool firth_;
};

}  // namespace xlogistic::detail
