#pragma once

#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/solver/driver/separation.hpp"

namespace xlogistic::detail {

/// Sets the report's status.
template <Solver S>
void solve_conditioned(const S& solver, Conditioned& objective, Vector& parameters, Monitor& monitor) {
  const std::vector<std::size_t> separating = settle_separation(objective);
  monitor.report().status = solver.solve(objective, parameters, monitor);
  note_separation(separating, monitor.report());
}

inline void note_held_columns(Conditioning& conditioning, FitReport& report) {
  report.constant_columns = conditioning.constant_columns();
  report.aliased_columns = conditioning.objective().aliased_columns();
}

template <Solver S>
Status condition_and_solve(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  Conditioning conditioning(objective);
  conditioning.to_internal(parameters);
  solve_conditioned(solver, conditioning.objective(), parameters, monitor);
  conditioning.to_user(parameters);
  objective.count_passes(conditioning.objective().passes());
  note_held_columns(conditioning, monitor.report());
  return monitor.report().status;
}

}  // namespace xlogistic::detail
