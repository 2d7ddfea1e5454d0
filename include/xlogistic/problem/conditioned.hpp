#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/objective/objective.hpp"
#include "xlogistic/objective/rounding.hpp"
#include "xlogistic/problem/measure_columns.hpp"

namespace xlogistic::detail {

/// An objective whose columns are safe to compute with, and what is known about them.
class Conditioned : public Objective {
 public:
  Conditioned(const Matrix& matrix, const Observations& observations, Penalty penalty, bool intercept,
              std::vector<ColumnStatistics> statistics)
      : Objective(matrix, observations, std::move(penalty), intercept),
        statistics_(std::move(statistics)),
        stored_(ranks().total(matrix.stored())) {
    movable_.reserve(columns());
    for (std::size_t j = 0; j < columns(); ++j) {
      const ColumnStatistics& column = statistics_[j];
      if (column.is_constant() && (intercept || column.lowest == 0) && this->penalty().allows_zero(j)) {
        constant_.push_back(j);
        hold(j);
      } else {
        movable_.push_back(j);
        can_separate_ = can_separate_ || this->penalty().lets_grow(j);
        // A bell-shaped column spans about 10 standard deviations, however many rows it has.
        constexpr double heavy_span = 20;
        has_heavy_tails_ = has_heavy_tails_ || reach(j) * reach(j) > heavy_span * heavy_span * spread(j);
      }
    }
  }

  [[nodiscard]] const ColumnStatistics& statistics(std::size_t column) const { return statistics_[column]; }

  [[nodiscard]] const std::vector<ColumnStatistics>& statistics() const { return statistics_; }

  /// How many values X stores.
  [[nodiscard]] std::size_t stored() const { return stored_; }

  /// The mean square of a column about the centre that the intercept can absorb.
  [[nodiscard]] double spread(std::size_t j) const {
    return has_intercept() ? statistics_[j].variance() : statistics_[j].mean_square;
  }

  /// How far a unit of a column's coefficient can move one score against another.
  [[nodiscard]] double reach(std::size_t j) const {
    return has_intercept() ? statistics_[j].highest - statistics_[j].lowest : statistics_[j].magnitude();
  }

  /// Ascending. The other columns keep the coefficient 0.
  [[nodiscard]] const std::vector<std::size_t>& movable_columns() const { return movable_; }
  [[nodiscard]] const std::vector<std::size_t>& constant_columns() const { return constant_; }
  [[nodiscard]] const std::vector<std::size_t>& aliased_columns() const { return aliased_; }

  /// `columns` ascend.
  void set_aliased(std::vector<std::size_t> columns) {
    aliased_ = std::move(columns);
    for (const std::size_t j : aliased_) hold(j);
    std::erase_if(movable_, [&](std::size_t j) { return std::binary_search(aliased_.begin(), aliased_.end(), j); });
  }

  /// Whether some coefficient can grow at no cost, so that an optimum may not exist.
  [[nodiscard]] bool can_separate() const { return can_separate_; }
  void rule_out_separation() { can_separate_ = false; }
  /// Whether it is already known that none does.
  [[nodiscard]] bool is_separated() const { return is_separated_; }
  void confirm_separation() { is_separated_ = true; }

  /// Σⱼ xⱼ²/E[xⱼ²] for each own row: high where a row carries much of what is known about some column.
  /// Empty when rows hardly differ in that.
  const Vector& row_sizes() {
    if (!has_heavy_tails_ || has_row_sizes_) return row_sizes_;
    has_row_sizes_ = true;
    Vector scales(columns());
    for (const std::size_t j : movable_) scales[j] = 1 / std::max(statistics_[j].mean_square, tiny);
    row_sizes_ = Vector(own_rows());
    const auto keep = [&](const Block& block, double& /*total*/) {
      for (std::size_t r = 0; r < block.count; ++r)
        row_sizes_[block.first + r] = 1 + std::min(block.values[0][r], 1e100);
    };
    sweep(1, scales.data(), keep, nullptr, true);
    return row_sizes_;
  }

  /// After a step that went much too far, because a sample had missed the few rows that it moves most: raises the sizes
  /// of those rows, so that later samples have them. Their own values need not be large, as between twin columns.
  void emphasise_moved_rows(const Point& from, const Point& to) {
    Vector moves(own_rows());
    double total = 0;
    for (std::size_t i = 0; i < own_rows(); ++i) {
      for (std::size_t k = 0; k < outputs() && observations().weight(i) > 0; ++k)
        moves[i] += (to.scores[k][i] - from.scores[k][i]) * (to.scores[k][i] - from.scores[k][i]);
      total += moves[i];
    }
    ranks().sum(total);
    if (!is_finite(total) || total < tiny) return;
    // The sizes average about 1 for each column. The moved rows together gain a quarter as much.
    const auto usual_size = static_cast<double>(movable_.size() + 1);
    if (row_sizes().empty()) row_sizes_ = Vector(own_rows(), usual_size);
    add_scaled(execution(), row_sizes_, usual_size / 4 * static_cast<double>(rows()) / total, moves, row_sizes_.data());
  }

 private:
  std::vector<ColumnStatistics> statistics_;
  std::size_t stored_;
  std::vector<std::size_t> movable_;
  std::vector<std::size_t> constant_;
  std::vector<std::size_t> aliased_;
  Vector row_sizes_;
  bool has_row_sizes_ = false;
  bool can_separate_ = false;
  bool is_separated_ = false;
  /// Whether some column has values far outside its usual spread: outliers, or a rare level.
  bool has_heavy_tails_ = false;
};

}  // namespace xlogistic::detail
