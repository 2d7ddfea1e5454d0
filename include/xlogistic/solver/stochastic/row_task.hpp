#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "xlogistic/family/binomial.hpp"
#include "xlogistic/family/multinomial.hpp"
#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// Columns of the parameters, where the intercepts count as the last: all of them, or a list that may repeat.
class ColumnSet {
 public:
  explicit ColumnSet(std::size_t count) : size_(count) {}

  /// Of `count`: the columns that X uses, the first of each of `pairs`, and the last.
  ColumnSet(std::size_t count, const Matrix& matrix, std::span<const double> pairs) : size_(count) {
    // With this many values for each column, finding the unused ones costs more than it saves.
    if (matrix.stored() > 16 * count) return;
    listed_ = matrix.used_columns();
    for (std::size_t p = 0; p < pairs.size(); p += 2) listed_.push_back(static_cast<std::size_t>(pairs[p]));
    listed_.push_back(count - 1);
    size_ = listed_.size();
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  std::size_t operator[](std::size_t n) const { return listed_.empty() ? n : listed_[n]; }

 private:
  std::size_t size_;
  std::vector<std::size_t> listed_;
};

/// Rows for a stochastic solver to step through. Unlike an Objective, it costs nothing for each column to set up.
struct RowTask {
  const Matrix& matrix;
  const Observations& observations;
  /// The model's. A sparse X may have fewer.
  std::size_t columns;
  /// For each column, or for one that stands for all.
  const Penalty& penalty;
  bool intercept;
  Indices order;
  /// Whose parameters must be up to date afterwards.
  const ColumnSet& changed;
  /// How often these rows have come before.
  std::size_t epoch = 0;
  /// Unless null, receives each row's scores from before its own step.
  RowTable* scores = nullptr;

  static RowTask of(const Objective& objective, Indices order, const ColumnSet& changed, std::size_t epoch = 0) {
    return {objective.matrix(),
            objective.observations(),
            objective.columns(),
            objective.penalty(),
            objective.has_intercept(),
            order,
            changed,
            epoch};
  }

  [[nodiscard]] std::size_t outputs() const { return observations.outputs(); }
  [[nodiscard]] std::size_t penalised_columns() const { return penalty.factors.size() - 1; }
  /// Where a column of the parameters is in `penalty`.
  [[nodiscard]] std::size_t penalty_place(std::size_t j) const {
    return penalised_columns() == columns ? j : j == columns ? 1 : 0;
  }

  /// Replaces a row's scores, which lack the offsets, by s·(p - y). Returns whether they were finite.
  XLOGISTIC_KERNEL bool to_residuals(std::size_t row, std::size_t count, double* values) const {
    bool finite = true;
    for (std::size_t k = 0; k < count; ++k) {
      if (!observations.offsets.empty()) values[k] += observations.offsets[k][row];
      if (scores != nullptr) (*scores)[k][row] = values[k];
      finite = finite && is_finite(values[k]);
    }
    if (observations.family.kind == FamilyChoice::Kind::binomial) {
      values[0] = Binomial::row_residual(values[0], observations.classes[row], observations.weight(row));
    } else {
      Multinomial::row_residuals(values, count, observations.targets(row));
    }
    return finite;
  }
};

}  // namespace xlogistic::detail
