#pragma once

#include <string_view>

#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/messages.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/solver/concept.hpp"

namespace xlogistic::detail {

/// Measures the penalty in the columns' standard deviations.
void set_standard_units(Objective& objective);

/// For a policy that was trusted with L1 or bounds. Throws if its answer breaks a bound. Returns false if changing
/// one coefficient is sure to lower the objective markedly, as it does when a policy overlooks part of the penalty.
bool may_be_optimal(Objective& objective, const Vector& parameters);

/// Gives a policy the penalty in its final units and a start within the bounds, and checks its answer.
template <Solver S>
Status run_policy(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  const Penalty& penalty = objective.penalty();
  if constexpr (!Standardizes<S>) {
    if (penalty.standardize) set_standard_units(objective);
    const double no_step = 0;
    if (penalty.has_bounds()) penalty.apply_proximal(parameters, {&no_step, 1});
  }
  const Status status = solver.solve(objective, parameters, monitor);
  // The library's policies have judged their own answers. A user's may never have read a bad value in X.
  const bool is_judged = monitor.is_finished();
  if (!is_judged) monitor.finish(objective.value(parameters));
  if (monitor.report().objective == overflowed) return Status::diverged;
  if constexpr (HandlesL1<S> && !Standardizes<S>) {
    if (!is_judged && !penalty.is_smooth() && !may_be_optimal(objective, parameters) && status == Status::converged)
      return Status::iteration_limit;
  }
  return status;
}

/// A policy without its type, so that the code around it is compiled once.
struct AnyPolicy {
  std::string_view name;
  bool handles_l1;
  bool handles_team;
  Borrowed<Status, Monitor&> run;
};

FitReport report_on(const AnyPolicy& policy, const Objective& objective, const FitOptions& options);

/// Improves `parameters`, which are in the user's units, and writes the report.
template <Solver S>
FitReport run_solver(const S& solver, Objective& objective, Vector& parameters, const FitOptions& options) {
  const auto run = [&](Monitor& monitor) { return run_policy(solver, objective, parameters, monitor); };
  return report_on({S::name, HandlesL1<S>, HandlesTeam<S>, run}, objective, options);
}

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/run_solver.ipp"
#endif
