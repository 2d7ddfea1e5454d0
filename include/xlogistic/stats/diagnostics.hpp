#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "xlogistic/problem/centred_gram.hpp"
#include "xlogistic/stats/likelihood.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic::detail {

/// 1/(1 - R²) of each column on the others, with rows weighted by their curvature, as R's car::vif does.
inline std::vector<double> variance_inflation(Conditioned& objective, const Point& best) {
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
  Vector spreads(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c)
    spreads[c] = gram[c + 1][c + 1] - gram[0][c + 1] * gram[0][c + 1] / gram[0][0];
  const Cholesky factor(std::move(gram), objective.execution().simd);
  std::vector<double> factors(objective.columns(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    Vector unit(columns.size() + 1);
    unit[c + 1] = spreads[c];
    factor.solve(unit.data());
    factors[columns[c]] = unit[c + 1];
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
