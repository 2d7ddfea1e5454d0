#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/cholesky.hpp"
#include "xlogistic/objective/conditioned.hpp"

namespace xlogistic::detail {

/// The most parameters whose full curvature matrix is ever formed: 128 MB, and a second or two to factor.
inline constexpr std::size_t largest_matrix = 4000;

/// Those of `columns` that, on every `step`-th row, are combinations of the intercept and earlier ones.
inline std::vector<std::size_t> dependent_columns(const Conditioned& objective, Indices columns, std::size_t step) {
  const Matrix& matrix = objective.matrix();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < matrix.rows(); i += step) {
    if (objective.observations().weight(i) > 0) rows.push_back(i);
  }
  const Vector ones(rows.size(), 1);
  Vector centres(columns.size());
  for (std::size_t c = 0; objective.has_intercept() && !matrix.is_sparse() && c < columns.size(); ++c) {
    centres[c] = objective.statistics(columns[c]).mean;
  }
  std::vector<Symmetric> grams(step == 1 ? matrix.parts(1) : 1);
  run_shares(rows.size(), grams.size(), [&](std::size_t part, Range range) {
    grams[part] = matrix.gram({Indices(rows).subspan(range.begin, range.size()), ones.data(), columns, centres.data()});
  });
  for (std::size_t part = 1; part < grams.size(); ++part) grams[0].add(grams[part], matrix.execution().simd);
  if (!objective.has_intercept()) grams[0].isolate(0);
  const Cholesky factor(std::move(grams[0]), matrix.execution().simd);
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
  // Columns that are independent on some rows are independent.
  const std::size_t step = objective.rows() / (4 * free.size() + 64);
  if (step > 2 && dependent_columns(objective, free, step).empty()) return {};
  return dependent_columns(objective, free, 1);
}

}  // namespace xlogistic::detail
