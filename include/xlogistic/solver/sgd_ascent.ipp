#pragma once

#include "xlogistic/solver/sgd_ascent.hpp"
#include "xlogistic/solver/stochastic/epochs.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE Status SgdAscent::solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
  return detail::run_epochs(*this, objective, parameters, monitor);
}

XLOGISTIC_ENGINE bool SgdAscent::sweep(const detail::RowTask& task, Vector& parameters, StreamState& state) const {
  detail::require_positive("learning_rate", learning_rate);
  detail::require_non_negative("decay", decay);
  detail::require_non_negative("row_decay", row_decay);
  if (task.penalty.l1 > 0) detail::fail(name, " cannot handle an l1 penalty; use AdaGrad");
  if (!state.accumulators.empty()) detail::fail("this stream began with AdaGrad, and cannot go on with SgdAscent");
  const double rate = learning_rate / (1 + decay * static_cast<double>(task.epoch));
  const auto row_step = [rate](auto& w, auto x, auto y, auto p, double slowdown) { step(w, slowdown * rate, x, y, p); };
  return detail::PlainSteps(task, rate, row_decay).run(parameters, state.weight, row_step);
}

}  // namespace xlogistic
