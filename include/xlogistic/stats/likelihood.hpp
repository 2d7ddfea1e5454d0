#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/separation/overlap.hpp"
#include "xlogistic/solver/driver/driver.hpp"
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

  /// Keeps some ascending indices of the information where they are, in the states that are made from now on.
  void hold(std::vector<std::size_t> indices) { held_ = std::move(indices); }

  [[nodiscard]] State at(Vector parameters) const { return with_curvature(evaluated(std::move(parameters))); }

  /// How a minimisation differs from the plain one.
  struct Options {
    /// Unless null, held·parameters stays as it is.
    const Vector* held = nullptr;
    /// Unless null, margins that a step saturates are set aside in this.
    Overlap* overlap = nullptr;
  };

  /// Has the driver run Newton's method from `state`, for as long as `plan` says.
  Status minimise(State& state, const Plan& plan, Options options, Monitor& monitor) const {
    if (state.point.value == overflowed) return Status::stalled;
    InformationSteps steps(*this, state.curvature, options);
    return Driver(objective_, plan, steps).run(state.point, monitor);
  }

  /// A plan that ends where a step is predicted to gain less than `gain` of log-likelihood, or is lost in rounding.
  [[nodiscard]] Plan plan_for(double gain, const State& state) const {
    // Firth's fit converges only linearly, since its steps leave out the curvature of its own term.
    constexpr std::size_t most_steps = 500;
    // A predicted decrease is the square of a gradient, so it stays accurate far below a difference of objectives.
    constexpr double prediction_rounding = decrease_rounding / 1000;
    const double rounding = prediction_rounding * (1 + std::abs(state.point.value));
    return {
        .tolerance = objective_rounding, .iterations = most_steps, .gap = gain / objective_.total_weight() + rounding};
  }

 private:
  /// Steps with the information, which they keep up to date. Firth's term is not a function of the scores alone, so
  /// the search halves the step and evaluates each trial in full.
  class InformationSteps final : public Steps {
   public:
    InformationSteps(const Likelihood& likelihood, Information& information, Options options)
        : Steps(likelihood.objective_), likelihood_(likelihood), information_(information), options_(options) {}

    [[nodiscard]] std::string_view name() const override { return likelihood_.firth_ ? "Firth's fit" : "Newton"; }

    Proposal propose(const Point& point, const Point& /*previous*/, double /*allowed_gap*/,
                     Vector& direction) override {
      const Execution& execution = objective().execution();
      direction = information_.solve(point.gradient);
      if (const Vector* held = options_.held) {
        const Vector along = information_.solve(*held);
        const double variance = std::max(dot(execution, *held, along), std::numeric_limits<double>::min());
        add_scaled(execution, direction, -dot(execution, *held, direction) / variance, along, direction.data());
      }
      for (double& value : direction) value = -value;
      const double decrease = -dot(execution, point.gradient, direction) / 2;
      return {.decrease = decrease, .is_exact = true, .gap = decrease};
    }

    double search(const Point& from, const Vector& direction, const Proposal& proposal, Point& to) override {
      // Armijo's rule: a step must achieve this share of its predicted decrease.
      constexpr double sufficient_share = 0.2;
      // After this many, a step is below the last digit of the parameters.
      constexpr int most_halvings = 60;
      const double rounding = objective_rounding * (1 + std::abs(from.value));
      for (int halvings = 0; halvings < most_halvings; ++halvings) {
        const double step = std::ldexp(1.0, -halvings);
        const double acceptable = from.value - sufficient_share * step * proposal.decrease + rounding;
        Vector parameters;
        objective().take_step(from.parameters, step, direction, parameters);
        Point point = likelihood_.evaluated(std::move(parameters));
        // Without Firth's term, a step can be refused before its information is formed.
        if (!likelihood_.firth_ && point.value > acceptable) continue;
        State next = likelihood_.with_curvature(std::move(point));
        if (next.point.value > acceptable) continue;
        adopt(std::move(next), to);
        return step;
      }
      return 0;
    }

    bool revise_objective(Point& point) override {
      if (options_.overlap == nullptr || !options_.overlap->set_aside_saturated(point)) return false;
      adopt(likelihood_.at(point.parameters), point);
      return true;
    }

   private:
    void adopt(State state, Point& point) {
      point = std::move(state.point);
      information_ = std::move(state.curvature);
    }

    const Likelihood& likelihood_;
    Information& information_;
    Options options_;
  };

  [[nodiscard]] Point evaluated(Vector parameters) const {
    Point point{std::move(parameters), {}, {}};
    objective_.evaluate(point);
    return point;
  }

  [[nodiscard]] State with_curvature(Point point) const {
    Information information(objective_, point, held_);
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
  std::vector<std::size_t> held_;
};

}  // namespace xlogistic::detail
