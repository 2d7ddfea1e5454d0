#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "xlogistic/problem/centred_gram.hpp"
#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/stats/likelihood.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic::detail {

/// 1/(1 - R²) of each column on the others, with rows weighted by their curvature, as R's car::vif does.
inline std::vector<double> variance_inflation(const Conditioning& conditioning, Conditioned& objective,
                                              const Point& best) {
  Curvature curvature(objective);
  curvature.move_to(best);
  Vector weights(objective.own_rows());
  RowTable shares(1, objective.own_rows());
  for (std::size_t k = 0; k < objective.outputs(); ++k) {
    curvature.weigh({k}, {0, objective.own_rows()}, shares[0]);
    add_scaled(objective.execution().simd, weights.data(), 1, shares[0], weights.size(), weights.data());
  }
  const std::vector<std::size_t>& columns = objective.movable_columns();
  Symmetric gram = centred_gram(objective, all_indices(objective.own_rows()), weights, columns);
  gram.mirror();
  const Simd simd = objective.execution().simd;
  const Cholesky factor(gram, simd);
  // The objective's columns may be mixtures of the user's. Neither a spread nor a slope depends on the intercept.
  const auto in_slots = [&](const Vector& by_column) {
    Vector entries(columns.size() + 1);
    for (std::size_t c = 0; c < columns.size(); ++c) entries[c + 1] = by_column[columns[c]];
    return entries;
  };
  std::vector<double> factors(objective.columns(), std::numeric_limits<double>::quiet_NaN());
  for (const std::size_t j : columns) {
    const Vector column = in_slots(conditioning.composition(j));
    const auto product = [&](std::size_t index) { return dot(simd, gram[index], column.data(), column.size()); };
    double spread = -product(0) * product(0) / gram[0][0];
    for (std::size_t index = 1; index < column.size(); ++index)
      spread += column[index] != 0 ? column[index] * product(index) : 0;
    const Vector slope = in_slots(conditioning.recipe(j));
    Vector solved = slope;
    factor.solve(solved.data());
    factors[j] = spread * dot(objective.execution(), slope, solved);
  }
  return factors;
}

/// For two classes: h = p(1 - p)·xᵀVx, and Cook's distance (y - p)²/(p(1 - p))·h/(parameters·(1 - h)²).
/// A row with a sampling weight is one observation, so its weight enters both, in the second relative to the mean.
inline void add_influence(Conditioned& objective, const Point& best, const Directions& classical, Summary& summary) {
  Curvature curvature(objective);
  curvature.move_to(best);
  const Vector variances = score_variances(objective.matrix(), classical);
  const bool is_sampling = summary.weighting.is_sampling();
  const double mean_weight = is_sampling ? summary.observations / static_cast<double>(summary.weighting.rows) : 1;
  summary.leverage.resize(objective.own_rows());
  summary.cooks_distance.resize(objective.own_rows());
  for (std::size_t i = 0; i < objective.own_rows(); ++i) {
    if (objective.observations().weight(i) == 0) continue;
    const double weight = is_sampling ? objective.observations().weight(i) : 1;
    const double variance = weight * variances[i];
    const double leverage = summary.leverage[i] = curvature.of_class(0)[i] * curvature.of_class(1)[i] * variance;
    const double miss = curvature.of_class(1 - objective.observations().class_of(i))[i] / (1 - leverage);
    summary.cooks_distance[i] = weight / mean_weight * miss * miss * variance / static_cast<double>(classical.size());
  }
}

}  // namespace xlogistic::detail
