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
inline void sum_over(Ranks ranks, std::vector<ColumnStatistics>& columns) {
  if (ranks.size() == 1) return;
  Vector sums(3 * columns.size());
  Vector extremes(2 * columns.size());
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const ColumnStatistics& column = columns[j];
    sums[3 * j] = column.mean;
    sums[3 * j + 1] = column.mean_square;
    sums[3 * j + 2] = static_cast<double>(column.stored);
    extremes[2 * j] = is_nan(column.lowest) ? 0 : -column.lowest;
    extremes[2 * j + 1] = is_nan(column.highest) ? 0 : column.highest;
  }
  ranks.sum(sums);
  ranks.maximum(extremes);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    columns[j] = {sums[3 * j], sums[3 * j + 1], -extremes[2 * j], extremes[2 * j + 1],
                  static_cast<std::size_t>(sums[3 * j + 2])};
  }
}

}  // namespace xlogistic::detail
