#pragma once

#include <cstddef>

#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/messages.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/driver/separation.hpp"

namespace xlogistic::detail {

template <PlainSolver S>
Status solve(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  if (objective.penalty().standardize) {
    const Conditioning conditioning(objective);
    for (std::size_t j = 0; j < objective.columns(); ++j) objective.penalty().units[j] = conditioning.deviation(j);
  }
  const Status status = solver.solve(objective, parameters, monitor);
  // A user's policy may never have met the bad value, or may return parameters of its own making.
  if (!monitor.is_finished()) monitor.finish(objective.value(parameters));
  return monitor.report().objective == overflowed ? Status::diverged : status;
}

/// Sets the report's status.
template <ConditionedSolver S>
void solve_conditioned(const S& solver, Conditioned& objective, Vector& parameters, Monitor& monitor) {
  const std::vector<std::size_t> separating = settle_separation(objective);
  monitor.report().status = solver.solve(objective, parameters, monitor);
  note_separation(separating, monitor.report());
}

inline void note_held_columns(Conditioning& conditioning, FitReport& report) {
  report.constant_columns = conditioning.constant_columns();
  report.aliased_columns = conditioning.objective().aliased_columns();
}

template <ConditionedSolver S>
Status solve(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  if constexpr (requires { solver.solve_unconditioned(objective, parameters, monitor); }) {
    if (const auto status = solver.solve_unconditioned(objective, parameters, monitor)) return *status;
  }
  Conditioning conditioning(objective);
  conditioning.to_internal(parameters);
  solve_conditioned(solver, conditioning.objective(), parameters, monitor);
  conditioning.to_user(parameters);
  objective.count_passes(conditioning.objective().passes());
  note_held_columns(conditioning, monitor.report());
  return monitor.report().status;
}

/// Improves `parameters`, which are in the user's units, and writes the report.
template <Solver S>
FitReport run_solver(const S& solver, Objective& objective, Vector& parameters, const FitOptions& options) {
  FitReport report;
  report.solver = S::name;
  if (!HandlesL1<S> && !objective.penalty().is_smooth()) {
    fail(report.solver, " cannot handle ", objective.penalty().l1 > 0 ? "an l1 penalty" : "bounds",
         "; use the default solver");
  }
  if (!HandlesTeam<S>) refuse_team(options, report.solver);
  Monitor monitor(report, common_progress(options), options.record_objective);
  report.status = solve(solver, objective, parameters, monitor);
  report.passes = objective.passes();
  write_message(report);
  return report;
}

}  // namespace xlogistic::detail
