#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/problem/optimality.hpp"
#include "xlogistic/solver/driver/accuracy.hpp"

namespace xlogistic::detail {

/// Guesses which columns the next strengths of a path will need, as the strong rules do (Tibshirani and others, 2012),
/// and checks afterwards that it missed none.
class Screening {
 public:
  Screening(const Conditioned& objective, double l1_ratio)
      : objective_(objective), l1_ratio_(l1_ratio), was_missed_(objective.columns()) {}

  /// The columns that will be in use at `strength`, or nearly, if their slopes keep their recent trend.
  std::vector<std::size_t> likely_columns(const Point& point, double strength) {
    const std::size_t outputs = objective_.outputs();
    const double now = objective_.penalty().l1 + objective_.penalty().l2;
    if (earlier_gradient_.empty()) earlier_gradient_ = point.gradient;
    constexpr double farthest_extrapolation = 2;
    const double trend = earlier_strength_ > now
                             ? std::clamp((now - strength) / (earlier_strength_ - now), 0.0, farthest_extrapolation)
                             : 0;
    constexpr double nearly = 0.95;
    std::vector<std::size_t> likely;
    for (const std::size_t j : objective_.movable_columns()) {
      double steepest = was_missed_[j] != 0 ? unbounded : 0;
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        const double slope = point.gradient[p] + trend * (point.gradient[p] - earlier_gradient_[p]);
        steepest = std::max(steepest, point.parameters[p] != 0 ? unbounded : std::abs(slope));
      }
      if (steepest >= nearly * lasso(j, strength)) likely.push_back(j);
    }
    earlier_gradient_ = point.gradient;
    earlier_strength_ = now;
    return likely;
  }

  /// A copy pays if it has a quarter of the values. If it drops seven columns in eight, as on text, then three quarters
  /// of the values will do. With few columns in all there is nothing to gain.
  [[nodiscard]] bool is_worth_a_copy(Indices columns) const {
    constexpr std::size_t few_columns = 64;
    std::size_t stored = 0;
    for (const std::size_t j : columns) stored += objective_.statistics(j).stored;
    const std::size_t quarters = 8 * columns.size() < objective_.columns() ? 3 : 1;
    return l1_ratio_ > 0 && objective_.columns() > few_columns && 4 * stored <= quarters * objective_.stored();
  }

  /// The columns outside the pool that may not be safely at 0, down to `strength` and up to `gap`. `gradients` are
  /// those of `points` points, as loss_gradients() gives them. Nearly all columns are far from it, and are spared the
  /// scan.
  [[nodiscard]] std::vector<std::size_t> suspects(Indices pool, const Vector& gradients, std::size_t points,
                                                  double strength, double gap) const {
    const std::size_t width = points * objective_.outputs();
    const auto steepest = [&](std::size_t j) {
      double largest = 0;
      for (std::size_t p = j * width; p < (j + 1) * width; ++p) largest = std::max(largest, std::abs(gradients[p]));
      return largest / objective_.total_weight();
    };
    const double of_intercept = objective_.has_intercept() ? steepest(objective_.columns()) : 0;
    std::vector<std::size_t> found;
    auto next_in_pool = pool.begin();
    for (const std::size_t j : objective_.movable_columns()) {
      if (next_in_pool != pool.end() && *next_in_pool == j) {
        ++next_in_pool;
        continue;
      }
      const double slack = lasso(j, strength) - steepest(j) - std::abs(objective_.statistics(j).mean) * of_intercept;
      if (OneSidedSlopes{-slack, slack}.safe_gap(objective_.spread(j)) <= gap) found.push_back(j);
    }
    return found;
  }

  /// Whether all `suspects` are sure to be 0 at the optimum, for a point that is within `gap` of the pool's optimum.
  /// Those that are not will be in every later pool.
  bool clears(Indices suspects, const Point& point, double gap) {
    bool are_safe = true;
    scan_optimality(objective_, suspects, point.parameters, point.gradient,
                    [&](std::size_t j, std::size_t /*parameter*/, OneSidedSlopes slopes) {
                      if (slopes.slack() >= 0 && slopes.safe_gap(objective_.spread(j)) >= gap) return;
                      was_missed_[j] = 1;
                      are_safe = false;
                    });
    return are_safe;
  }

 private:
  [[nodiscard]] double lasso(std::size_t j, double strength) const {
    return objective_.penalty().lasso(j, strength * l1_ratio_);
  }

  const Conditioned& objective_;
  double l1_ratio_;
  Array<std::uint8_t> was_missed_;
  Vector earlier_gradient_;
  double earlier_strength_ = 0;
};

}  // namespace xlogistic::detail
