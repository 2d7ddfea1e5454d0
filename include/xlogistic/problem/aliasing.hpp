#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/cholesky.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The Gram matrix of (1, columns) over some rows of each rank; without an intercept, its first slot stands apart.
inline Symmetric centred_gram(const Conditioned& objective, Indices rows, const Vector& weights, Indices columns) {
  const Matrix& matrix = objective.matrix();
  Vector centres(columns.size());
  for (std::size_t c = 0; objective.has_intercept() && !matrix.is_sparse() && c < columns.size(); ++c)
    centres[c] = objective.statistics(columns[c]).mean;
  Symmetric gram = gram_on_threads(matrix, {rows, weights.data(), columns, centres.data()});
  sum_over(objective.ranks(), gram);
  if (!objective.has_intercept()) gram.isolate(0);
  return gram;
}

/// Those of `columns` that, on every `step`-th row, are combinations of the intercept and earlier ones.
inline std::vector<std::size_t> dependent_columns(const Conditioned& objective, Indices columns, std::size_t step) {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < objective.own_rows(); i += step) {
    if (objective.observations().weight(i) > 0) rows.push_back(i);
  }
  // Coarser than a Hessian's rounding, so that a column that stays is seldom lost there.
  const Cholesky factor(centred_gram(objective, rows, Vector(rows.size(), 1), columns), objective.execution().simd,
                        10 * Cholesky::rounding);
  std::vector<std::size_t> dependent;
  for (const std::size_t slot : factor.dropped()) dependent.push_back(columns[std::max<std::size_t>(slot, 1) - 1]);
  return dependent;
}

/// Unpenalised columns that add nothing to the ones before them. A penalty settles the others by itself.
inline std::vector<std::size_t> find_aliased_columns(const Conditioned& objective) {
  std::vector<std::size_t> free;
  for (const std::size_t j : objective.movable_columns()) {
    if (objective.penalty().is_free(j)) free.push_back(j);
  }
  if (free.size() < 2 || free.size() >= largest_matrix) return {};
  // Once some columns span all the rows, the later ones can add nothing.
  if (const std::size_t enough = objective.rows() + 16; enough < free.size()) {
    std::vector<std::size_t> aliased = dependent_columns(objective, Indices(free).first(enough), 1);
    if (enough - aliased.size() + (objective.has_intercept() ? 1 : 0) >= objective.rows()) {
      aliased.insert(aliased.end(), free.begin() + static_cast<std::ptrdiff_t>(enough), free.end());
      return aliased;
    }
  }
  // Columns that are independent on some rows are independent.
  const std::size_t step = objective.rows() / (4 * free.size() + 64);
  if (step > 2 && dependent_columns(objective, free, step).empty()) return {};
  return dependent_columns(objective, free, 1);
}

}  // namespace xlogistic::detail
