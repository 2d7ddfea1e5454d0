#pragma once

#include <concepts>
#include <cstddef>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/ranks.hpp"
#include "xlogistic/core/values.hpp"

namespace xlogistic::detail {

inline void require_one_for_each_row(const char* name, std::size_t size, std::size_t rows) {
  if (size != rows) fail("there are ", rows, " rows but ", name, " has ", size, " values");
}

/// Empty for none. Their sum is not checked.
inline Vector read_each_weight(const Values& given, std::size_t rows) {
  if (given.empty()) return {};
  require_one_for_each_row("weights", given.size(), rows);
  Vector weights(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_finite(given[i]) || given[i] < 0)
      fail("weights must be finite and at least 0, but row ", i, " has ", given[i]);
    weights[i] = given[i];
  }
  return weights;
}

/// Over the rows of all ranks. `weights` is empty for none.
inline void require_usable_total(const Vector& weights, std::size_t rows, Ranks ranks = {}) {
  double total = weights.empty() ? static_cast<double>(rows) : 0;
  for (const double weight : weights) total += weight;
  ranks.sum(total);
  if (total == 0) fail("all weights are 0");
  // Within this factor of 1, sums of weighted squares neither overflow nor underflow.
  constexpr double safe_range = 1e200;
  if (!is_finite(total) || total > safe_range || total < 1 / safe_range)
    fail("the weights sum to ", total, "; rescale them to sum to between 1e-200 and 1e200");
}

/// Empty for none.
inline Vector read_weights(const Values& given, std::size_t rows) {
  Vector weights = read_each_weight(given, rows);
  if (!weights.empty()) require_usable_total(weights, rows);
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
