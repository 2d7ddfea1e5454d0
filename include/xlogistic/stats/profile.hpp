#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "xlogistic/stats/likelihood.hpp"

namespace xlogistic::detail {

/// The likelihood as a function of one contrast of the parameters, with all else at its best. For the intervals that it
/// gives, see Venzon and Moolgavkar, "A method for computing profile-likelihood-based confidence intervals" (1988).
class Profile {
 public:
  Profile(const Likelihood& likelihood, const Likelihood::State& best, Vector contrast)
      : likelihood_(likelihood), best_(best), contrast_(std::move(contrast)), estimate_(along(best.point.parameters)) {}

  /// Twice the log-likelihood that holding the contrast at `value` loses.
  [[nodiscard]] std::optional<double> deviance_at(double value) const {
    Likelihood::State state = best_;
    if (!move(state, value)) return {};
    return deviance(state);
  }

  /// Where the signed root of the deviance equals z.
  [[nodiscard]] std::optional<double> limit(double z) const {
    Likelihood::State state = best_;
    const double sign = z < 0 ? -1 : 1;
    // Distances from the estimate. The root of the deviance is nearly linear in them, so Newton's method is quick.
    double inside = 0;
    double outside = unbounded;
    double distance = std::abs(z) * std::sqrt(along(best_.curvature.solve(contrast_)) / total());
    for (int iteration = 0; iteration < most_trials; ++iteration) {
      Likelihood::State next = state;
      if (!move(next, estimate_ + sign * distance)) {
        distance = (inside + distance) / 2;
        continue;
      }
      state = std::move(next);
      const double root = std::sqrt(deviance(state));
      (root < std::abs(z) ? inside : outside) = distance;
      const Vector toward = state.curvature.solve(contrast_);
      const double slope = sign * total() * dot(execution(), state.point.gradient, toward) / along(toward);
      const double newton = distance + (std::abs(z) - root) * root / std::max(slope, least_slope);
      if (std::abs(root - std::abs(z)) < root_tolerance) return estimate_ + sign * newton;
      distance =
          std::min(newton > inside && newton < outside ? newton : (inside + outside) / 2, most_growth * distance);
    }
    return {};
  }

 private:
  /// Enough for bisection to use up all digits, should Newton's method never help.
  static constexpr int most_trials = 100;
  /// The last Newton step squares this error in z, which leaves about ten digits.
  static constexpr double root_tolerance = 1e-5;
  /// Of each inner fit, in log-likelihood: far below what `root_tolerance` can see.
  static constexpr double likelihood_tolerance = 1e-10;
  /// A flat profile could send the next trial to where all rows are saturated, so distances grow by at most this
  /// factor.
  static constexpr double most_growth = 4;
  /// Keeps a division finite where the profile is flat.
  static constexpr double least_slope = 1e-300;

  [[nodiscard]] const Execution& execution() const { return likelihood_.objective().execution(); }
  [[nodiscard]] double total() const { return likelihood_.objective().total_weight(); }
  [[nodiscard]] double along(const Vector& v) const { return dot(execution(), contrast_, v); }

  [[nodiscard]] double deviance(const Likelihood::State& state) const {
    return std::max(2 * total() * (state.point.value - best_.point.value), 0.0);
  }

  /// To the best point where the contrast is `value`.
  bool move(Likelihood::State& state, double value) const {
    const Vector toward = state.curvature.solve(contrast_);
    if (!(along(toward) > 0)) return false;
    Vector parameters;
    likelihood_.objective().take_step(state.point.parameters, (value - along(state.point.parameters)) / along(toward),
                                      toward, parameters);
    state = likelihood_.at(std::move(parameters));
    Unwatched side;
    return likelihood_.minimise(state, likelihood_.plan_for(likelihood_tolerance, state), {.held = &contrast_},
                                side.monitor) == Status::converged;
  }

  const Likelihood& likelihood_;
  const Likelihood::State& best_;
  Vector contrast_;
  double estimate_;
};

}  // namespace xlogistic::detail
