#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "xlogistic/problem/optimality.hpp"

namespace xlogistic::detail {

/// The parameters that a proximal step may move: those in use, and those at 0 that are furthest from optimal.
/// Choosing it checks the optimality of every column.
class WorkingSet {
 public:
  explicit WorkingSet(const Conditioned& objective) : objective_(objective) {}

  /// Coefficients whose slack is under the share `spare` of their L1 term are not needed yet, but soon may be.
  void choose(const Point& point, double spare) {
    needed_.clear();
    spare_.clear();
    candidates_.clear();
    const auto sort_out = [&](std::size_t j, std::size_t p, OneSidedSlopes slopes) {
      const double lasso = objective_.penalty().lasso(j);
      if (point.parameters[p] != 0 || lasso == 0) {
        needed_.push_back(p);
      } else if (const double slack = slopes.slack(); slack < spare * lasso) {
        candidates_.emplace_back(-slack * std::abs(slack) / (objective_.spread(j) + tiny), p);
      }
    };
    scan_optimality(objective_, objective_.movable_columns(), point.parameters, point.gradient, sort_out);

    // Far from the optimum most columns seem wanted, so the set starts small and at most doubles (Johnson and
    // Guestrin, 2015). With few rows it starts smaller still, since the lasso keeps no more columns than rows.
    const std::size_t at_first = std::min<std::size_t>(100, 10 + objective_.rows() / 4) * objective_.outputs();
    const std::size_t room = std::min(candidates_.size(), std::max(needed_.size(), at_first));
    const auto cut = candidates_.begin() + static_cast<std::ptrdiff_t>(room);
    std::nth_element(candidates_.begin(), cut, candidates_.end(), std::greater{});
    left_out_ = 0;
    for (auto it = candidates_.begin(); it != candidates_.end(); ++it) {
      if (it < cut) (it->first > 0 ? needed_ : spare_).push_back(it->second);
      if (it >= cut) left_out_ += std::max(it->first, 0.0);
    }
    // A row's curvature is never above its loss, and seldom under a tenth of it.
    left_out_ /= 2 * 0.1 * point.value + tiny;
  }

  /// About what the objective would gain from the wanted parameters that found no room.
  [[nodiscard]] double left_out() const { return left_out_; }
  [[nodiscard]] const std::vector<std::size_t>& needed() const { return needed_; }

  /// The needed parameters and those that soon may be, in ascending order.
  [[nodiscard]] std::vector<std::size_t> with_spare() const {
    std::vector<std::size_t> all = needed_;
    all.insert(all.end(), spare_.begin(), spare_.end());
    if (!candidates_.empty()) std::sort(all.begin(), all.end());
    return all;
  }

 private:
  const Conditioned& objective_;
  std::vector<std::size_t> needed_;
  std::vector<std::size_t> spare_;
  /// Each with its squared violation in units of the column's spread, negative if it is optimal.
  std::vector<std::pair<double, std::size_t>> candidates_;
  double left_out_ = 0;
};

}  // namespace xlogistic::detail
