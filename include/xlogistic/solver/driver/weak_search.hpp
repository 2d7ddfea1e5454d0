#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/problem/conditioned.hpp"
#include "xlogistic/solver/driver/line_search.hpp"

namespace xlogistic::detail {

/// Searches along a direction of unknown curvature, keeping signs and bounds. Returns whether the objective decreased
/// by more than `least`, in which case `to` is there. X is only read if the slope could bring that much.
inline bool search_weak_direction(Conditioned& objective, const Point& from, Vector direction, double least,
                                  Point& to) {
  const Penalty& penalty = objective.penalty();
  double slope = 0;
  double size = 0;
  double room = unbounded;
  for (std::size_t p = 0; p < direction.size(); ++p) {
    const std::size_t j = p / objective.outputs();
    const double w = from.parameters[p];
    const double d = direction[p];
    if (d == 0) continue;
    slope += d * (from.gradient[p] + std::copysign(penalty.lasso(j), w != 0 ? w : d));
    size += std::abs(d) * (j < objective.columns() ? std::sqrt(objective.statistics(j).mean_square) : 1);
    double distance = std::abs((d > 0 ? penalty.highest(j) : penalty.lowest(j)) - w);
    if (penalty.lasso(j) > 0 && w * d < 0) distance = std::min(distance, std::abs(w));
    if (distance / room < std::abs(d)) room = distance / std::abs(d);
  }
  const bool is_rounding = -slope <= objective_rounding * size * from.value;
  if (is_rounding || room <= least / -slope) return false;
  // The first trial would gain a hundred times `least` if the direction had no curvature.
  const double length = std::min(room, 100 * least / -slope);
  for (double& value : direction) value *= length;
  const LineSearch search = LineSearch::careful(std::min(room, Objective::farthest_step * length) / length);
  return search(objective, from, direction, to) > 0 && to.value < from.value - least;
}

}  // namespace xlogistic::detail
