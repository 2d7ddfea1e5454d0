#pragma once

#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// What a Gram matrix measures a column from. Sparse columns would lose their zeros, and so are not centred.
inline double gram_centre(const Conditioned& objective, std::size_t column) {
  return objective.has_intercept() && !objective.matrix().is_sparse() ? objective.statistics(column).mean : 0;
}

/// The Gram matrix of (1, columns) over some rows of each rank; without an intercept, its first index stands apart.
inline Symmetric centred_gram(const Conditioned& objective, Indices rows, const Vector& weights, Indices columns) {
  Vector centres(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) centres[c] = gram_centre(objective, columns[c]);
  Symmetric gram = gram_on_threads(objective.matrix(), {rows, weights.data(), columns, centres.data()});
  sum_over(objective.ranks(), gram);
  if (!objective.has_intercept()) gram.isolate(0);
  return gram;
}

}  // namespace xlogistic::detail
