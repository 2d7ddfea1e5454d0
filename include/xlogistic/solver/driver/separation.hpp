#pragma once

#include <cstddef>
#include <vector>

#include "xlogistic/problem/column_pool.hpp"
#include "xlogistic/solver/automatic.hpp"

namespace xlogistic::detail {

template <Solver S>
FitReport solve_quietly(const S& solver, Conditioned& objective, Vector parameters = {}) {
  if (parameters.empty()) parameters = Vector(objective.size());
  Unwatched side;
  side.report.status = solver.solve(objective, parameters, side.monitor);
  return side.report;
}

/// Only unpenalised columns can separate the data. When they are not all the columns, a fit to them alone settles the
/// question once, and the real fit is spared the exact Hessians that watching for separation takes.
/// Returns the separating columns.
inline std::vector<std::size_t> settle_separation(Conditioned& objective) {
  if (!objective.can_separate()) return {};
  std::vector<std::size_t> suspects;
  for (const std::size_t j : objective.movable_columns()) {
    if (objective.penalty().lets_grow(j)) suspects.push_back(j);
  }
  if (suspects.size() == objective.movable_columns().size()) return {};
  ColumnPool pool(objective, suspects);
  pool.objective().penalty().l1 = 0;
  FitReport report = solve_quietly(Automatic{}, pool.objective());
  if (report.converged()) objective.rule_out_separation();
  if (report.status != Status::separated) return {};
  objective.confirm_separation();
  for (std::size_t& column : report.separating_columns) column = suspects[column];
  return report.separating_columns;
}

/// A fit to separated data has not converged, however it ended.
inline void note_separation(const std::vector<std::size_t>& columns, FitReport& report) {
  if (columns.empty() || report.status == Status::cancelled) return;
  report.status = Status::separated;
  report.separating_columns = columns;
}

}  // namespace xlogistic::detail
