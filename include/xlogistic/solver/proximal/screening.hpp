#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "xlogistic/solver/proximal/working_set.hpp"

namespace xlogistic::detail {

/// Guesses which columns the next strengths of a path will need, and checks afterwards that it missed none.
class Screening {
 public:
  Screening(const Conditioned& objective, double l1_ratio)
      : objective_(objective), l1_ratio_(l1_ratio), was_missed_(objective.columns()), nearness_(objective.columns()) {}

  /// Sets how near each column will be to coming in at `strength`, if its slope keeps its recent trend. 1 is in.
  void foresee(const Point& point, double strength) {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    const double now = penalty.l1 + penalty.l2;
    if (earlier_gradient_.empty()) earlier_gradient_ = point.gradient;
    const double trend =
        earlier_strength_ > now ? std::clamp((now - strength) / (earlier_strength_ - now), 0.0, 2.0) : 0;
    for (const std::size_t j : objective_.movable_columns()) {
      double steepest = was_missed_[j] != 0 ? unbounded : 0;
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        const double slope = point.gradient[p] + trend * (point.gradient[p] - earlier_gradient_[p]);
        steepest = std::max(steepest, point.parameters[p] != 0 ? unbounded : std::abs(slope));
      }
      const double allowed = strength * l1_ratio_ * penalty.factors[j] * penalty.units[j];
      nearness_[j] = steepest < allowed ? steepest / allowed : 1;
    }
    earlier_gradient_ = point.gradient;
    earlier_strength_ = now;
  }

  [[nodiscard]] std::vector<std::size_t> likely_columns(double nearness) const {
    std::vector<std::size_t> likely;
    for (std::size_t j = 0; j < nearness_.size(); ++j) {
      if (nearness_[j] >= nearness) likely.push_back(j);
    }
    return likely;
  }

  [[nodiscard]] bool is_worth_a_copy(Indices columns) const {
    std::size_t stored = 0;
    for (const std::size_t j : columns) stored += objective_.statistics(j).stored;
    // Most columns of sparse data are nearly empty, and dropping those pays even if most of the values stay.
    const bool drops_most = objective_.matrix().is_sparse() && 8 * columns.size() < objective_.columns();
    return l1_ratio_ > 0 && objective_.columns() > 64 && 4 * stored <= (drops_most ? 3 : 1) * objective_.stored();
  }

  /// How many points, from the first, no column outside the pool would improve. Marks the columns that would.
  /// `gradients` are as loss_gradients() gives them.
  std::size_t count_standing(Indices pool, std::span<const double> strengths, const std::vector<Point>& points,
                             const Vector& gradients, double tolerance) {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    const double scale = 1 / objective_.total_weight();
    Vector gains(points.size());
    auto next_in_pool = pool.begin();
    for (const std::size_t j : objective_.movable_columns()) {
      if (next_in_pool != pool.end() && *next_in_pool == j) {
        ++next_in_pool;
        continue;
      }
      const double weight = l1_ratio_ * penalty.factors[j] * penalty.units[j];
      const double* sums = &gradients[j * points.size() * outputs];
      double steepest = 0;
      for (std::size_t p = 0; p < points.size() * outputs; ++p) steepest = std::max(steepest, std::abs(sums[p]));
      for (std::size_t n = 0; scale * steepest > strengths.back() * weight && n < points.size(); ++n) {
        for (std::size_t k = 0; k < outputs; ++k) {
          const double excess = pull(penalty, j, scale * sums[n * outputs + k]) - strengths[n] * weight;
          if (excess <= 0) continue;
          was_missed_[j] = 1;
          gains[n] += gain_from(objective_, j, excess, points[n].value);
        }
      }
    }
    std::size_t standing = 0;
    while (standing < points.size() && gains[standing] <= tolerance / 1000 * points[standing].value) ++standing;
    return standing;
  }

 private:
  const Conditioned& objective_;
  double l1_ratio_;
  Array<std::uint8_t> was_missed_;
  Vector nearness_;
  Vector earlier_gradient_;
  double earlier_strength_ = 0;
};

}  // namespace xlogistic::detail
