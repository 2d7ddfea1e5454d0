#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/solver/stochastic/fixed_rate.hpp"
#include "xlogistic/solver/stochastic/stream_state.hpp"

namespace xlogistic::detail {

/// A whole fit by a stochastic policy: a stream that repeats all the rows in each epoch.
template <StreamSolver S>
Status run_epochs(const S& solver, Objective& objective, Vector& w, Monitor& monitor) {
  FindOptimum* find_optimum = nullptr;
  // A program compiles only the function that is named here.
  if constexpr (HandlesL1<S>) {
    find_optimum = solve_for_optimum;
  } else {
    find_optimum = bound_optimum;
  }
  FixedRateJudge judge(objective, w, solver.tolerance, monitor, find_optimum);
  const auto value = [&] { return judge.wants_objective() ? objective.value(w) : 0; };
  std::vector<std::size_t> order = all_indices(objective.rows());
  const ColumnSet all(objective.columns() + 1);
  Random random(solver.seed);
  StreamState state;

  std::optional<Status> status;
  judge.start(value());
  for (std::size_t epoch = 0; epoch < solver.epochs && !status; ++epoch) {
    if (solver.shuffle) random.shuffle(order);
    const bool is_finite = solver.sweep(RowTask::of(objective, order, all, epoch), w, state);
    objective.count_passes(1);
    status = is_finite ? judge.after_step(w, value()) : Status::diverged;
  }
  return judge.finish(w, status.value_or(Status::iteration_limit));
}

}  // namespace xlogistic::detail
