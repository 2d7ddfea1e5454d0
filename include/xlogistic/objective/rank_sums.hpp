#pragma once

// Where the ranks' matrices and column moments meet.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "xlogistic/core/ranks.hpp"
#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// Sums the upper triangle. With `receiver`, only that rank gets the sum.
inline void sum_over(Ranks ranks, Symmetric& matrix, std::optional<std::size_t> receiver = {}) {
  if (ranks.size() == 1) return;
  std::vector<std::span<double>> rows(matrix.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = {matrix[i] + i, matrix.size() - i};
  ranks.sum_pieces(rows, receiver);
}

/// A NaN in X shows in the sums, and leaves the extremes meaningless.
inline void sum_over(Ranks ranks, Moments& moments) {
  if (ranks.size() == 1) return;
  const std::size_t columns = moments.sum.size();
  Vector stored(columns);
  Vector extremes(2 * columns);
  for (std::size_t j = 0; j < columns; ++j) {
    stored[j] = static_cast<double>(moments.stored[j]);
    extremes[j] = is_nan(moments.highest[j]) ? 0 : moments.highest[j];
    extremes[columns + j] = is_nan(moments.lowest[j]) ? 0 : -moments.lowest[j];
  }
  ranks.sum(moments.sum, moments.sum_of_squares, stored);
  ranks.maximum(extremes);
  for (std::size_t j = 0; j < columns; ++j) {
    moments.stored[j] = static_cast<std::size_t>(stored[j]);
    moments.highest[j] = extremes[j];
    moments.lowest[j] = -extremes[columns + j];
  }
}

}  // namespace xlogistic::detail
