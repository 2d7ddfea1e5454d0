#pragma once

// Seeded problems that mix wild scales, near collinearity, near separation, rare levels, outliers and extreme weights.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "support/problem.hpp"

namespace test {

class Hostile : public Problem, Chance {
 public:
  explicit Hostile(std::size_t seed) : Chance(seed) {
    data = draw({.rows = static_cast<std::size_t>(power(1.3, 3.5)),
                 .columns = static_cast<std::size_t>(power(0, 1.7)),
                 .classes = one_in(3) ? 3 + random.below(3) : 2,
                 .seed = random.bits(),
                 .density = std::min(1.0, power(-1.5, 1)),
                 .correlation = 1 - power(-4, 0),
                 .signal = power(-1, 2.5)});
    spoil_columns();
    choose_penalty();
    if (one_in(3)) fit.weights = powers(data.rows(), one_in(3) ? 8 : 3);
    const auto classes = static_cast<std::size_t>(std::ranges::max(data.y)) + 1;
    const double offset = power(-1, 2);
    if (one_in(6)) fit.offsets = uniforms(data.rows() * (classes == 2 ? 1 : classes), -offset, offset, seed);
    sparse = one_in(3);
  }

 private:
  void spoil_columns() {
    if (one_in(4)) {
      const double noise = power(-8, -2);
      data.x = with_column(data.x, [&](std::size_t i) { return data.x(i, 0) * (1 + noise * random.normal()); });
    }
    if (one_in(6)) {
      const std::size_t row = random.below(data.rows());
      const std::size_t column = random.below(data.columns());
      data.x(row, column) = power(1, 6);
    }
    const double decades = one_in(2) ? 0 : one_in(3) ? 15 : 4;
    for (std::size_t j = 0; j < data.columns(); ++j) {
      const double scale = power(-decades, decades);
      transform_column(data.x, j, scale, one_in(4) ? scale * power(0, std::min(decades, 6.0)) : 0);
    }
  }

  void choose_penalty() {
    model = {
        .l1 = one_in(3) ? power(-5, -1) : 0, .l2 = power(-8, 0), .intercept = !one_in(4), .standardize = one_in(4)};
    if (one_in(model.l1 > 0 ? 2 : 3)) model.l2 = 0;
    if (one_in(8)) {
      std::vector<double> factors = powers(data.columns(), 2);
      factors[0] = 0;
      model.penalty_factors = factors;
    }
    if (one_in(8)) model.lower_bounds = {one_in(2) ? 0 : -power(-1, 2)};
    if (one_in(16)) model.upper_bounds = {power(-1, 2)};
  }
};

/// The first `usual` seeds, unless XLOGISTIC_HOSTILE_SEEDS lists others: "0 1 2 …".
inline std::vector<std::size_t> hostile_seeds(std::size_t usual) {
  const std::vector<std::size_t> chosen = listed_seeds("XLOGISTIC_HOSTILE_SEEDS");
  return chosen.empty() ? xl::detail::all_indices(usual) : chosen;
}

}  // namespace test
