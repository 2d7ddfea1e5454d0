#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "xlogistic/separation/overlap.hpp"
#include "xlogistic/stats/row_effects.hpp"

namespace xlogistic::detail {

/// The mean log-loss, and Newton's method on it. Unlike the solvers, it can hold one contrast of the parameters fixed,
/// and it leaves directions with no curvature alone.
///
/// If asked, it subtracts ½·log det(information)/S: Firth, "Bias reduction of maximum likelihood estimates" (1993).
class Likelihood {
 public:
  struct State {
    Point point;
    /// What the steps are solved with.
    Information curvature;
  };

  Likelihood(Conditioned& objective, bool firth) : objective_(objective), firth_(firth) {}

  [[nodiscard]] Conditioned& objective() const { return objective_; }

  /// Keeps some ascending slots of the information where they are, in the states that are made from now on.
  void hold(std::vector<std::size_t> slots) { held_slots_ = std::move(slots); }

  [[nodiscard]] State at(Vector parameters) const { return with_curvature(evaluated(std::move(parameters))); }

  /// One step, halved until it helps, that leaves held·parameters alone if `held` is given.
  /// Returns the predicted decrease of the full step, or `overflowed` if no part of it helps.
  double step(State& state, const Vector* held = nullptr) const {
    const Execution& execution = objective_.execution();
    Vector uphill = state.curvature.solve(state.point.gradient);
    if (held != nullptr) {
      const Vector along = state.curvature.solve(*held);
      const double variance = std::max(dot(execution, *held, along), std::numeric_limits<double>::min());
      add_scaled(execution, uphill, -dot(execution, *held, uphill) / variance, along, uphill.data());
    }
    const double predicted = dot(execution, state.point.gradient, uphill) / 2;
    for (int halvings = 0; halvings < most_halvings; ++halvings) {
      Vector parameters;
      objective_.take_step(state.point.parameters, -std::ldexp(1.0, -halvings), uphill, parameters);
      const double acceptable =
          state.point.value - sufficient_share * std::ldexp(predicted, -halvings) + rounding(state);
      Point point = evaluated(std::move(parameters));
      // Without Firth's term, a step can be refused before its information is formed.
      if (!firth_ && point.value > acceptable) continue;
      State next = with_curvature(std::move(point));
      if (next.point.value > acceptable) continue;
      state = std::move(next);
      return predicted;
    }
    return overflowed;
  }

  /// Returns whether it got to where a step is predicted to gain less than `tolerance` of log-likelihood.
  bool minimise(State& state, double tolerance, const Vector* held = nullptr, std::size_t* steps = nullptr) const {
    for (int iteration = 0; iteration < most_steps && state.point.value != overflowed; ++iteration) {
      const double predicted = step(state, held);
      if (predicted == overflowed) return false;
      if (steps != nullptr) ++*steps;
      if (predicted <= tolerance / objective_.total_weight() + prediction_precision * rounding(state)) return true;
    }
    return false;
  }

 private:
  /// Armijo's rule: a step must achieve this share of its predicted decrease.
  static constexpr double sufficient_share = 0.2;
  /// After this many, a step is below the last digit of the parameters.
  static constexpr int most_halvings = 60;
  /// Firth's fit converges only linearly, since its steps leave out the curvature of its own term.
  static constexpr int most_steps = 500;
  /// The relative rounding error of a value that is summed over many rows.
  static constexpr double value_precision = 1e-13;
  /// A predicted decrease is quadratic in the gradient, so it stays meaningful this far below the value's rounding.
  static constexpr double prediction_precision = 1e-8;

  static double rounding(const State& state) { return value_precision * (1 + std::abs(state.point.value)); }

  [[nodiscard]] Point evaluated(Vector parameters) const {
    Point point{std::move(parameters), {}, {}};
    objective_.evaluate(point);
    return point;
  }

  [[nodiscard]] State with_curvature(Point point) const {
    Information information(objective_, point, held_slots_);
    if (!firth_ || point.value == overflowed) return {std::move(point), std::move(information)};
    return with_firth_term(std::move(point), information);
  }

  /// Firth's term acts as half of each row's leverage h added to each class, so the residual gains h·(p - ½): Heinze
  /// and Schemper, "A solution to the problem of separation in logistic regression" (2002).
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
    Vector gradient;
    objective_.sweep(1, nullptr, add_leverage, &gradient);
    add_scaled(objective_.execution(), point.gradient, 1 / total, gradient, point.gradient.data());
    point.value -= information.log_determinant() / (2 * total);
    // Steps are solved with the leverages added to the weights. Without them a step would be twice too long wherever a
    // leverage is near 1.
    Conditioned heavier = with_observations(objective_, augmented);
    Information steering(heavier, point);
    return {std::move(point), std::move(steering)};
  }

  Conditioned& objective_;
  bool firth_;
  std::vector<std::size_t> held_slots_;
};

}  // namespace xlogistic::detail
