#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// How hard a slope pulls a coefficient away from 0, in the directions that its bounds allow.
inline double pull(const Penalty& penalty, std::size_t column, double slope) {
  if (!penalty.has_bounds()) return std::abs(slope);
  return std::max(penalty.upper[column] > 0 ? -slope : 0, penalty.lower[column] < 0 ? slope : 0);
}

/// The l1 that would keep every penalised coefficient at 0, if they all are.
inline double largest_pull(const Conditioned& objective, const Point& point) {
  const Penalty& penalty = objective.penalty();
  double largest = 0;
  for (const std::size_t j : objective.movable_columns()) {
    const double weight = penalty.factors[j] * penalty.units[j];
    for (std::size_t k = 0; weight > 0 && k < objective.outputs(); ++k) {
      largest = std::max(largest, pull(penalty, j, point.gradient[j * objective.outputs() + k]) / weight);
    }
  }
  return largest;
}

/// About what the objective would gain from a coefficient at 0 whose pull beats the L1 term by `excess`.
inline double gain_from(const Conditioned& objective, std::size_t column, double excess, double value) {
  // A row's curvature is never above its loss, and seldom far below.
  return excess * excess / (0.2 * value * objective.spread(column) + 1e-300);
}

/// The parameters that an L1 step may move: those in use, and those at 0 that most want to leave it.
/// Choosing it checks the optimality of every column.
class WorkingSet {
 public:
  explicit WorkingSet(const Conditioned& objective) : objective_(objective) {}

  /// Those whose pull is `nearly` the L1 term get spare slots, which let one matrix serve several steps.
  void choose(const Point& point, double nearly) {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    needed_.clear();
    candidates_.clear();
    for (const std::size_t j : objective_.movable_columns()) {
      const double lasso = penalty.lasso(j);
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        if (point.parameters[p] != 0 || lasso == 0) {
          needed_.push_back(p);
        } else if (const double excess = pull(penalty, j, point.gradient[p]) - lasso; excess > (nearly - 1) * lasso) {
          candidates_.emplace_back(std::copysign(gain_from(objective_, j, excess, point.value), excess), p);
        }
      }
    }
    // Far from the optimum most columns seem wanted, so the set grows by stages.
    const std::size_t at_first = std::min<std::size_t>(100, 10 + objective_.rows() / 4) * outputs;
    const std::size_t room = std::min(candidates_.size(), std::max(needed_.size(), at_first));
    const auto cut = candidates_.begin() + static_cast<std::ptrdiff_t>(room);
    std::nth_element(candidates_.begin(), cut, candidates_.end(), std::greater{});
    left_out_ = 0;
    spare_.clear();
    for (auto it = candidates_.begin(); it != candidates_.end(); ++it) {
      if (it >= cut) {
        left_out_ += std::max(it->first, 0.0);
      } else {
        (it->first > 0 ? needed_ : spare_).push_back(it->second);
      }
    }
  }

  /// About what the objective would gain from the wanted parameters that found no room.
  [[nodiscard]] double left_out() const { return left_out_; }
  [[nodiscard]] const std::vector<std::size_t>& needed() const { return needed_; }

  /// The needed parameters, and those that soon may be.
  [[nodiscard]] Coordinates coordinates() const {
    std::vector<std::vector<std::size_t>> columns(objective_.outputs());
    for (const auto* list : {&needed_, &spare_}) {
      for (const std::size_t p : *list) columns[p % columns.size()].push_back(p / columns.size());
    }
    Coordinates result(objective_);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      std::sort(columns[k].begin(), columns[k].end());
      result.add(k, columns[k]);
    }
    return result;
  }

 private:
  const Conditioned& objective_;
  std::vector<std::size_t> needed_;
  std::vector<std::size_t> spare_;
  std::vector<std::pair<double, std::size_t>> candidates_;
  double left_out_ = 0;
};

}  // namespace xlogistic::detail
