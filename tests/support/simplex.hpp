#pragma once

// Separation by linear programming, sharing nothing with the library's detector.

#include <cstddef>
#include <utility>
#include <vector>

#include "support/data.hpp"

namespace test {

using Tableau = std::vector<std::vector<long double>>;

inline void pivot(Tableau& t, std::size_t row, std::size_t column) {
  const long double divisor = std::exchange(t[row][column], 1);
  for (long double& value : t[row]) value /= divisor;
  for (std::size_t r = 0; r < t.size(); ++r) {
    if (r == row) continue;
    const long double factor = std::exchange(t[r][column], 0);
    for (std::size_t c = 0; c < t[r].size(); ++c) t[r][c] -= factor * t[row][c];
  }
}

/// Maximises c·x under A·x ≤ b, x ≥ 0, by Bland's rule. The rows are (A, b) with b ≥ 0, and then (-c, 0).
inline long double simplex(Tableau t) {
  const std::size_t rows = t.size() - 1;
  const std::size_t columns = t[0].size() - 1;
  std::vector<std::size_t> names = xl::detail::all_indices(columns + rows);
  for (;;) {
    std::size_t entering = columns;
    for (std::size_t c = 0; c < columns; ++c) {
      if (t[rows][c] < -1e-12L && (entering == columns || names[c] < names[entering])) entering = c;
    }
    if (entering == columns) return t[rows][columns];
    std::size_t leaving = rows;
    for (std::size_t r = 0; r < rows; ++r) {
      if (t[r][entering] <= 1e-12L) continue;
      const long double lead =
          leaving == rows ? 1 : t[leaving][columns] / t[leaving][entering] - t[r][columns] / t[r][entering];
      if (lead > 1e-13L || (lead > -1e-13L && names[columns + r] < names[columns + leaving])) leaving = r;
    }
    pivot(t, leaving, entering);
    std::swap(names[entering], names[columns + leaving]);
  }
}

/// Whether some direction that lowers no margin moves a term in the direction of `sign`.
/// Terms are numbered as in a summary: for each class after the first, the intercept and then the columns.
inline bool can_escape(const Data& data, std::size_t classes, std::size_t term, int sign) {
  const std::size_t width = data.columns() + 1;
  const std::size_t size = (classes - 1) * width;  // each unknown is the difference of two in [0, 1]
  Tableau t;
  const auto add = [&](std::size_t k, std::size_t j, double value) {
    if (k == 0) return;
    t.back()[(k - 1) * width + j] += value;
    t.back()[size + (k - 1) * width + j] -= value;
  };
  for (std::size_t n = 0; n < data.rows() * classes; ++n) {
    t.emplace_back(2 * size + 1);
    for (std::size_t j = 0; j < width; ++j) {
      const double x = j == 0 ? 1 : data.x(n / classes, j - 1);
      add(n % classes, j, x);
      add(static_cast<std::size_t>(data.y(n / classes)), j, -x);
    }
  }
  for (std::size_t u = 0; u < 2 * size; ++u) {
    t.emplace_back(2 * size + 1)[u] = 1;
    t.back().back() = 1;
  }
  t.emplace_back(2 * size + 1);
  add(1 + term / width, term % width, -sign);
  return simplex(t) > 1e-9L;
}

}  // namespace test
