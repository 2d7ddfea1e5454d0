#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "xlogistic/objective/objective.hpp"
#include "xlogistic/problem/measure_columns.hpp"

namespace xlogistic::detail {

/// What the dual needs to know of one rank's sparse rows, at a third of the price of their column statistics.
struct SparseSurvey {
  /// ‖x‖² of each row, or 0 if it has no weight: nothing keeps the square of such a row from overflowing.
  Vector squares;
  std::vector<std::size_t> empty_columns;
  /// Whether some other column adds nothing to the intercept.
  bool repeats_intercept = false;

  explicit SparseSurvey(Objective& objective) : squares(objective.rows()) {
    const Matrix& matrix = objective.matrix();
    const Observations& observations = objective.observations();
    std::vector<Array<std::uint32_t>> counts(matrix.parts(1));
    run_parts(counts.size(), [&](std::size_t part) {
      counts[part] = Array<std::uint32_t>(matrix.columns());
      matrix.survey(matrix.rows_of(part, counts.size()), observations.targets(0).weights, squares.data(),
                    counts[part].data());
    });
    objective.count_passes(1);
    for (std::size_t part = 1; part < counts.size(); ++part)
      std::ranges::transform(counts[0], counts[part], counts[0].begin(), std::plus{});

    empty_columns.resize(static_cast<std::size_t>(std::ranges::count(counts[0], 0U)));
    for (std::size_t j = 0, found = 0; found < empty_columns.size(); ++j) {
      empty_columns[found] = j;
      found += counts[0][j] == 0 ? 1U : 0U;
    }
    const std::size_t weighted = matrix.rows() - static_cast<std::size_t>(std::ranges::count(observations.weights, 0));
    if (!objective.has_intercept() || std::ranges::find(counts[0], weighted) == counts[0].end()) return;
    repeats_intercept =
        std::ranges::any_of(column_statistics(matrix, observations),
                            [](const ColumnStatistics& column) { return column.is_constant() && column.lowest != 0; });
  }
};

}  // namespace xlogistic::detail
