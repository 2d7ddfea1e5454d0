#pragma once

#include <cstddef>

#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/messages.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/solver/concept.hpp"

namespace xlogistic::detail {

/// Measures the penalty in the columns' standard deviations.
void set_standard_units(Objective& objective);

template <Solver S>
Status solve(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  if (!Standardizes<S> && objective.penalty().standardize) set_standard_units(objective);
  const Status status = solver.solve(objective, parameters, monitor);
  // A user's policy may never have met the bad value, or may return parameters of its own making.
  if (!monitor.is_finished()) monitor.finish(objective.value(parameters));
  return monitor.report().objective == overflowed ? Status::diverged : status;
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

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/run_solver.ipp"
#endif
