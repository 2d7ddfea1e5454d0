#pragma once

#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/driver/separation.hpp"
#include "xlogistic/solver/stochastic/fixed_rate.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Status FixedRateJudge::finish(Vector& parameters, Status status) {
  Point end;
  end.parameters = parameters;
  end.value = objective_.value_and_scores(parameters, end.scores);
  if (end.value == overflowed || status == Status::diverged) {
    parameters = start_;
    return Status::diverged;
  }
  monitor_.finish(end.value);
  if (status != Status::iteration_limit) return status;
  // Noise may leave a good start a little worse. Only ending above both the start and knowing nothing is divergence.
  const double ignorance = std::log(static_cast<double>(objective_.family().classes()));
  if (end.value > 1.01 * ignorance && end.value > 1.01 * objective_.value(start_)) return Status::diverged;
  const bool is_unpenalised = objective_.penalty().l2 == 0;
  return is_unpenalised && classifies_all(objective_, end) ? Status::separated : status;
}

XLOGISTIC_ENGINE bool FixedRateJudge::find_optimum(Vector parameters) {
  Conditioning conditioning(objective_);
  conditioning.to_internal(parameters);
  const FitReport report =
      solve_quietly(Automatic{std::min(1e-6, tolerance_ / 10)}, conditioning.objective(), std::move(parameters));
  objective_.count_passes(conditioning.objective().passes());
  monitor_.report().separating_columns = report.separating_columns;
  optimum_ = report.converged() ? report.objective : 0;
  return report.status != Status::separated;
}

}  // namespace xlogistic::detail
