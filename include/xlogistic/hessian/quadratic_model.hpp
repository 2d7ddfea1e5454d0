#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// One unknown of a quadratic model of the loss, with its penalty. An intercept's starts at 0 and is its change.
struct Unknown {
  double start = 0;
  double value = 0;
  double ridge = 0;
  double lasso = 0;
  double lower = -unbounded;
  double upper = unbounded;

  static Unknown of(const Penalty& penalty, std::size_t column, double w) {
    return {w, w, penalty.ridge(column), penalty.lasso(column), penalty.lowest(column), penalty.highest(column)};
  }

  [[nodiscard]] double penalty(double at) const { return times_square(ridge / 2, at) + lasso * std::abs(at); }

  [[nodiscard]] bool is_on_bound() const { return value <= lower || value >= upper; }
  /// Whether the model is smooth in this unknown where it stands.
  [[nodiscard]] bool is_interior() const { return (value != 0 || lasso == 0) && !is_on_bound(); }

  /// Moves to the minimum, given the loss's slope and curvature here. Returns the change and adds the decrease.
  double minimise(double slope, double curvature, double& decrease) {
    const double total = curvature + ridge;
    // The loss's model decreases at this rate at 0, and the L1 term takes its share of that.
    const double excess = soft_threshold(curvature * value - slope, lasso);
    const bool is_flat = total == 0 && slope == 0 && lasso == 0;
    if (excess == 0 && (value == 0 || is_flat)) return 0;
    const double best = std::clamp(excess / std::max(total, 1e-100), lower, upper);
    const double change = best - value;
    decrease -= change * (slope + curvature / 2 * change + ridge / 2 * (best + value)) +
                lasso * (std::abs(best) - std::abs(value));
    value = best;
    return change;
  }
};

/// A model of the objective around a point, over some coordinates: its unknowns and the loss's slopes at the point.
struct QuadraticModel {
  std::vector<Unknown> unknowns;
  Vector slopes;

  void reset(const Conditioned& objective, const Coordinates& coordinates, const Point& point) {
    const Penalty& penalty = objective.penalty();
    unknowns.assign(coordinates.size(), {});
    slopes.reuse(coordinates.size());
    coordinates.gather(point.gradient, slopes.data());
    coordinates.for_each_coefficient([&](std::size_t index, std::size_t j, std::size_t p) {
      const double w = point.parameters[p];
      unknowns[index] = Unknown::of(penalty, j, w);
      slopes[index] -= penalty.ridge(j) * w;
    });
  }

  [[nodiscard]] Vector changes() const {
    Vector result(unknowns.size());
    for (std::size_t index = 0; index < result.size(); ++index)
      result[index] = unknowns[index].value - unknowns[index].start;
    return result;
  }
};

/// Tracks the decreases that successive sweeps of coordinate descent bring, and says when more would be wasted.
class SweepProgress {
 public:
  void add(double decrease) {
    decrease = std::max(decrease, 0.0);
    // The first sweep has no rate, and is taken to be slow. A rate of 1 would put no limit on what is left.
    constexpr double slow = 0.9;
    constexpr double slowest = 0.999;
    const double rate = sweeps_++ == 0 ? slow : std::min(decrease / std::max(last_, tiny), slowest);
    rate_ = sweeps_ <= 2 ? rate : std::max(rate, (rate_ + rate) / 2);
    last_ = decrease;
    exact_ = false;
    total_ += decrease;
  }

  /// An exact solve leaves nothing that earlier sweeps speak of.
  void add_exact(double decrease) {
    total_ += decrease;
    exact_ = true;
  }

  /// The solve ran out of rounds, so nothing is known of what is left.
  void cut_short() { is_cut_short_ = true; }

  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }
  [[nodiscard]] double total() const { return total_; }
  /// What is left if the decreases keep shrinking at their recent rate.
  [[nodiscard]] double left() const { return exact_ ? 0 : last_ * rate_ / (1 - rate_); }
  /// Whether at most `share` of the decrease is left, or what is left is lost in the rounding of `value`.
  [[nodiscard]] bool is_within(double share, double value) const {
    return last_ <= decrease_rounding * value || (sweeps_ > 2 && left() <= share * total_);
  }

 private:
  std::size_t sweeps_ = 0;
  double last_ = 0;
  double total_ = 0;
  double rate_ = 0;
  bool exact_ = false;
  bool is_cut_short_ = false;
};

}  // namespace xlogistic::detail
