#pragma once

// A row's margins are the scores by which its own class leads each other class. The data are separated exactly when
// some direction lowers no margin and raises at least one.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/objective/conditioned.hpp"

namespace xlogistic::detail {

/// A row's lead over the class `other`, which is not its own.
inline double margin(const Objective& objective, const RowTable& scores, std::size_t row, std::size_t other) {
  if (objective.outputs() == 1) return scores[0][row] * (1 - 2 * static_cast<double>(other));
  return scores[objective.observations().class_of(row)][row] - scores[other][row];
}

/// Calls visit(row, other class) for each margin of each of `rows` with positive weight, until it returns false.
template <std::predicate<std::size_t, std::size_t> Visit>
bool all_margins(const Objective& objective, Range rows, const Visit& visit) {
  const Observations& observations = objective.observations();
  const std::size_t classes = objective.family().classes();
  for (std::size_t i = rows.begin; i < rows.end; ++i) {
    if (observations.weight(i) == 0) continue;
    for (std::size_t k = 0; k + 1 < classes; ++k) {
      if (!visit(i, k + (k >= observations.class_of(i) ? 1 : 0))) return false;
    }
  }
  return true;
}

/// Whether every row is on its own side, by more than rounding.
inline bool classifies_all(const Objective& objective, const Point& point) {
  const bool own = all_margins(objective, {0, objective.own_rows()}, [&](std::size_t i, std::size_t other) {
    return margin(objective, point.scores, i, other) > 1e-3;
  });
  return !objective.ranks().any(!own);
}

/// What a step did to the margins.
struct Movement {
  double largest_fall = 0;
  double largest_rise = 0;
  /// The largest change of either sign among margins that still have any curvature.
  double largest_live = 0;
  /// The largest margin after the step, with offsets.
  double farthest = 0;
};

inline Movement movement(const Objective& objective, const Point& from, const Point& to, Range rows) {
  constexpr double underflow = 700;
  const RowTable& offsets = objective.observations().offsets;
  Movement result;
  all_margins(objective, rows, [&](std::size_t i, std::size_t other) XLOGISTIC_INLINED {
    const double before = margin(objective, from.scores, i, other);
    const double after = margin(objective, to.scores, i, other);
    const double offset = offsets.empty() ? 0 : margin(objective, offsets, i, other);
    result.largest_fall = std::max(result.largest_fall, before - after);
    result.largest_rise = std::max(result.largest_rise, after - before);
    result.farthest = std::max(result.farthest, after + offset);
    if (std::min(before, after) + offset < underflow)
      result.largest_live = std::max(result.largest_live, std::abs(after - before));
    return true;
  });
  return result;
}

/// Over the rows of all threads and ranks.
inline Movement movement(const Objective& objective, const Point& from, const Point& to) {
  std::vector<Movement> parts(parts_for(objective.execution(), 16 * objective.own_rows() * objective.outputs()));
  run_shares(objective.own_rows(), parts.size(),
             [&](std::size_t part, Range rows) { parts[part] = movement(objective, from, to, rows); });
  const auto most = [&](double Movement::*field) { return std::ranges::max(parts, {}, field).*field; };
  double largest[] = {most(&Movement::largest_fall), most(&Movement::largest_rise), most(&Movement::largest_live),
                      most(&Movement::farthest)};
  objective.ranks().maximum(largest);
  return {largest[0], largest[1], largest[2], largest[3]};
}

}  // namespace xlogistic::detail
