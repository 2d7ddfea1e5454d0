#pragma once

// A row's margins are the scores by which its own class leads each other class. The data are separated exactly when
// some direction lowers no margin and raises at least one.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// A margin at which a row's curvature can be lost beside that of correlated columns.
inline constexpr double saturated = 12;

/// A margin that rounding cannot have made.
inline constexpr double clear_margin = 1e-3;

/// A row's lead over the class `other`, which is not its own.
inline double margin(const Objective& objective, const RowTable& scores, std::size_t row, std::size_t other) {
  if (objective.outputs() == 1) return scores[0][row] * (1 - 2 * static_cast<double>(other));
  return scores[objective.observations().class_of(row)][row] - scores[other][row];
}

/// Calls visit(row, other class) for each margin of each own row with positive weight, until it returns false.
template <std::predicate<std::size_t, std::size_t> Visit>
bool all_margins(const Objective& objective, const Visit& visit) {
  const Observations& observations = objective.observations();
  const std::size_t classes = objective.family().classes();
  for (std::size_t i = 0; i < observations.rows; ++i) {
    if (observations.weight(i) == 0) continue;
    for (std::size_t k = 0; k + 1 < classes; ++k) {
      if (!visit(i, k + (k >= observations.class_of(i) ? 1 : 0))) return false;
    }
  }
  return true;
}

/// Whether every row is on its own side, by more than rounding.
inline bool classifies_all(const Objective& objective, const Point& point) {
  const bool own = all_margins(objective, [&](std::size_t i, std::size_t other) {
    return margin(objective, point.scores, i, other) > clear_margin;
  });
  return !objective.ranks().any(!own);
}

/// The unpenalised columns in use, if their coefficients alone classify every row. They could then grow without end at
/// no cost. This test suits solvers whose steps are too rough for a SeparationMonitor.
inline std::vector<std::size_t> free_columns_that_classify(Objective& objective, Point point) {
  const std::size_t outputs = objective.outputs();
  std::vector<std::size_t> columns;
  bool is_changed = false;
  for (std::size_t j = 0; j < objective.columns(); ++j) {
    const std::span<double> coefficients(&point.parameters[j * outputs], outputs);
    if (std::ranges::all_of(coefficients, [](double w) { return w == 0; })) continue;
    if (objective.penalty().is_free(j)) {
      columns.push_back(j);
    } else {
      std::ranges::fill(coefficients, 0.0);
      is_changed = true;
    }
  }
  if (columns.empty()) return {};
  if (is_changed) objective.value_and_scores(point.parameters, point.scores);
  if (!classifies_all(objective, point)) return {};
  return columns;
}

/// What a step did to the margins.
struct Movement {
  double largest_drop = 0;
  double largest_rise = 0;
  /// The largest change of either sign among margins that still have any curvature.
  double largest_live = 0;
  /// The largest margin after the step, with offsets.
  double farthest = 0;
};

/// For some own rows. A class's lead over itself is 0, which changes none of the results.
template <std::size_t W>
XLOGISTIC_KERNEL Movement movement_at(const Objective& objective, const Point& from, const Point& to, Range rows) {
  using P = Pack<W>;
  constexpr double underflow = 700;
  const RowTable& offsets = objective.observations().offsets;
  const Targets targets = objective.observations().targets(0);
  const std::size_t outputs = objective.outputs();
  P drops{};
  P rises{};
  P live{};
  P farthest{};
  for (std::size_t i = rows.begin; i < rows.end; i += W) {
    const P label = P::load(targets.classes + i);
    const P weight = targets.weights_at(i, label);
    const auto own_score = [&](const RowTable& scores) XLOGISTIC_INLINED {
      return outputs > 1 ? own_scores<W>(scores.from(0), outputs, i, label) : P{};
    };
    // Of two classes, the first leads by 0 - score, and the second by the opposite.
    const P sign = outputs == 1 ? P::all(1) - (label + label) : P::all(1);
    const auto lead = [&](const P& own, const RowTable& scores, std::size_t k) XLOGISTIC_INLINED {
      return if_less(P{}, weight, sign * (own - P::load(scores[k] + i)), P{});
    };
    const P own_before = own_score(from.scores);
    const P own_after = own_score(to.scores);
    const P own_offset = offsets.empty() ? P{} : own_score(offsets);
    for (std::size_t k = 0; k < outputs; ++k) {
      const P before = lead(own_before, from.scores, k);
      const P after = lead(own_after, to.scores, k);
      const P offset = offsets.empty() ? P{} : lead(own_offset, offsets, k);
      drops = larger(before - after, drops);
      rises = larger(after - before, rises);
      farthest = larger(after + offset, farthest);
      live = larger(if_less(smaller(before, after) + offset, P::all(underflow), magnitude(after - before), P{}), live);
    }
  }
  return {largest_lane(drops), largest_lane(rises), largest_lane(live), largest_lane(farthest)};
}

/// Over the rows of all threads and ranks.
inline Movement movement(const Objective& objective, const Point& from, const Point& to) {
  std::vector<Movement> parts(parts_for(objective.execution(), 8 * objective.own_rows() * objective.outputs()));
  run_shares(objective.own_rows(), parts.size(), [&](std::size_t part, Range rows) {
    parts[part] = XLOGISTIC_AT_WIDTH(objective.execution().simd, movement_at<W>(objective, from, to, rows));
  });
  const auto most = [&](double Movement::*field) { return std::ranges::max(parts, {}, field).*field; };
  double largest[] = {most(&Movement::largest_drop), most(&Movement::largest_rise), most(&Movement::largest_live),
                      most(&Movement::farthest)};
  objective.ranks().maximum(largest);
  return {largest[0], largest[1], largest[2], largest[3]};
}

/// The most that a step can move any margin, judged from the ranges of the columns without reading X.
inline double largest_possible_move(const Conditioned& objective, const Vector& step) {
  const std::size_t outputs = objective.outputs();
  double total = 0;
  for (std::size_t k = 0; k < outputs; ++k) {
    double at_means = step[objective.columns() * outputs + k];
    for (std::size_t j = 0; j < objective.columns(); ++j) {
      const double change = step[j * outputs + k];
      if (change == 0) continue;
      total += std::abs(change) * objective.reach(j);
      if (objective.has_intercept()) at_means += change * objective.statistics(j).mean;
    }
    total += std::abs(at_means);
  }
  return total;
}

}  // namespace xlogistic::detail
