#pragma once

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

#include "support/data.hpp"

namespace test {

/// Wild scales, near collinearity, near separation, rare levels and extreme weights, mixed by the seed.
inline Data hostile_data(Random& random, xl::ModelOptions& options, xl::FitOptions& fit) {
  const auto power = [&](double low, double high) { return std::pow(10.0, low + (high - low) * random.uniform()); };
  Data data = draw({.rows = static_cast<std::size_t>(power(1.3, 3.5)),
                    .columns = static_cast<std::size_t>(power(0, 1.7)),
                    .classes = random.below(3) == 0 ? 3 + random.below(3) : 2,
                    .seed = random.bits(),
                    .density = std::min(1.0, power(-1.5, 1)),
                    .correlation = 1 - power(-4, 0),
                    .signal = power(-1, 1.5)});
  const double wildness = random.below(2) == 0 ? 0 : 4;
  for (std::size_t j = 0; j < data.columns(); ++j) {
    const double scale = power(-wildness, wildness);
    transform_column(data.x, j, scale, random.below(4) == 0 ? scale * power(0, wildness) : 0);
  }
  options = {.l1 = random.below(3) == 0 ? power(-5, -1) : 0,
             .l2 = power(-8, 0),
             .intercept = random.below(4) != 0,
             .standardize = random.below(4) == 0};
  if (options.l1 > 0 && random.below(2) == 0) options.l2 = 0;
  std::vector<double> weights(data.rows());
  for (double& weight : weights) weight = power(-3, 3);
  if (random.below(3) == 0) fit.weights = weights;
  return data;
}

/// The first `usual` seeds, unless XLOGISTIC_HOSTILE_SEEDS lists others: "0 1 2 …".
inline std::vector<std::size_t> hostile_seeds(std::size_t usual) {
  const char* seeds = std::getenv("XLOGISTIC_HOSTILE_SEEDS");
  std::istringstream given(seeds != nullptr ? seeds : "");
  const std::vector<std::size_t> chosen(std::istream_iterator<std::size_t>{given}, {});
  return chosen.empty() ? xl::detail::all_indices(usual) : chosen;
}

}  // namespace test
