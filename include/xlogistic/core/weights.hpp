#pragma once

#include <concepts>
#include <cstddef>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/values.hpp"

namespace xlogistic::detail {

inline void require_one_for_each_row(const char* name, std::size_t size, std::size_t rows) {
  if (size != rows) fail("there are ", rows, " rows but ", name, " has ", size, " values");
}

/// Empty for none.
inline Vector read_weights(const Values& given, std::size_t rows) {
  if (given.empty()) return {};
  require_one_for_each_row("weights", given.size(), rows);
  Vector weights(rows);
  double total = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_finite(given[i]) || given[i] < 0)
      fail("weights must be finite and at least 0, but row ", i, " has ", given[i]);
    total += weights[i] = given[i];
  }
  if (total == 0) fail("all weights are 0");
  if (!is_finite(total) || total > 1e200 || total < 1e-200)
    fail("the weights sum to ", total, "; rescale them to sum to between 1e-200 and 1e200");
  return weights;
}

/// `weights` is empty for none.
template <std::invocable<std::size_t> Term>
double weighted_mean(std::size_t rows, const Vector& weights, const Term& term) {
  if (rows == 0) fail("there are no rows to average over");
  double sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (weight > 0) sum += weight * term(i);
    total += weight;
  }
  return sum / total;
}

}  // namespace xlogistic::detail
