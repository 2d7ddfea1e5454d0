#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The same objective on a copy of some ascending columns, with the other coefficients at 0.
class ColumnPool {
 public:
  ColumnPool(const Conditioned& whole, std::vector<std::size_t> columns)
      : outputs_(whole.outputs()),
        whole_columns_(whole.columns()),
        columns_(std::move(columns)),
        matrix_(whole.matrix().select(all_indices(whole.own_rows()), columns_)),
        objective_(*matrix_, whole.observations(), whole.penalty().select(columns_), whole.has_intercept(),
                   statistics_of(whole)) {}

  Conditioned& objective() { return objective_; }
  [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }

  /// Where a parameter of the pool is in the whole.
  [[nodiscard]] std::size_t whole_index(std::size_t p) const {
    const std::size_t c = p / outputs_;
    return (c < columns_.size() ? columns_[c] : whole_columns_) * outputs_ + p % outputs_;
  }

  [[nodiscard]] Point narrow(const Point& whole) const {
    Point point{Vector(objective_.size()), Vector(objective_.size()), whole.scores, whole.value};
    for (std::size_t p = 0; p < objective_.size(); ++p) {
      point.parameters[p] = whole.parameters[whole_index(p)];
      point.gradient[p] = whole.gradient[whole_index(p)];
    }
    return point;
  }

  /// The scores, and the gradient outside the pool, are left as they are.
  void widen(const Point& point, Point& whole) const {
    for (std::size_t p = 0; p < objective_.size(); ++p) {
      whole.parameters[whole_index(p)] = point.parameters[p];
      whole.gradient[whole_index(p)] = point.gradient[p];
    }
    whole.value = point.value;
  }

 private:
  [[nodiscard]] std::vector<ColumnStatistics> statistics_of(const Conditioned& whole) const {
    std::vector<ColumnStatistics> statistics(columns_.size());
    for (std::size_t c = 0; c < columns_.size(); ++c) statistics[c] = whole.statistics(columns_[c]);
    return statistics;
  }

  std::size_t outputs_;
  std::size_t whole_columns_;
  std::vector<std::size_t> columns_;
  std::unique_ptr<Matrix> matrix_;
  Conditioned objective_;
};

}  // namespace xlogistic::detail
