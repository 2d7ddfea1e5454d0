#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// Rough prices, in nanoseconds of one recent core, for choosing between methods. They depend on the data's shape
/// alone, never on a clock, so the choice is the same on every run and every rank.
class Costs {
 public:
  explicit Costs(const Conditioned& objective) : Costs(objective, objective.stored()) {}

  Costs(const Objective& objective, std::size_t stored)
      : rows_(static_cast<double>(objective.rows())),
        columns_(static_cast<double>(objective.columns()) + 1),
        outputs_(static_cast<double>(objective.outputs())),
        stored_(static_cast<double>(stored)),
        sparse_(objective.matrix().is_sparse()) {}

  /// A gradient, with the vector work of one iteration.
  [[nodiscard]] double pass() const {
    const double per_value = sparse_ ? 0.6 + 0.15 * outputs_ : 0.15 + 0.04 * outputs_;
    return stored_ * per_value + rows_ * outputs_ * 1.5 + columns_ * outputs_ * 8 + 1000;
  }

  /// A Gram matrix of `rows` rows over `columns` of the columns.
  [[nodiscard]] double gram(double rows, double columns) const {
    return gram(rows, columns, stored_ * columns / columns_);
  }

  /// The same for columns that store `stored` values in all.
  [[nodiscard]] double gram(double rows, double columns, double stored) const {
    const double values = sparse_ ? 1 + stored / rows_ : columns;
    const double per_row =
        sparse_ ? 0.3 * values * values + 3 * values + stored_ / rows_ : 0.006 * values * values + 0.3 * values;
    return rows * (per_row + 4) + rows_ / 2 + columns * columns;
  }

  /// Coordinate descent on a matrix, for one step.
  static double sweeps(double size) { return 5 * size * size; }
  static double factoring(double size) { return size * size * (size / 200 + 2); }

  [[nodiscard]] double edges() const { return std::max(1.0, outputs_ * (outputs_ - 1) / 2); }

  /// Forming and factoring a Hessian over all outputs, each with `columns` columns, from `rows` rows in all.
  [[nodiscard]] double coupled_hessian(double rows, double columns) const {
    return edges() * gram(std::min(rows_, rows / edges()), columns) + factoring(outputs_ * columns);
  }

  /// The same from all rows.
  [[nodiscard]] double exact_hessian(double columns) const { return coupled_hessian(rows_ * edges(), columns); }

 private:
  double rows_;
  double columns_;
  double outputs_;
  double stored_;
  bool sparse_;
};

}  // namespace xlogistic::detail
