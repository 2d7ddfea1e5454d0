#pragma once

#include "xlogistic/solver/adagrad.hpp"
#include "xlogistic/solver/stochastic/adaptive_steps.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE bool AdaGrad::sweep(const detail::RowTask& task, Vector& w, StreamState& state) const {
  detail::require_positive("learning_rate", learning_rate);
  if (state.accumulators.empty()) {
    if (state.weight > 0) detail::fail("this stream began with SgdAscent, and cannot go on with AdaGrad");
    state.accumulators.resize((task.columns + 1) * (detail::AdaptiveSteps::pulls + task.outputs()));
    if (!detail::is_zero(w)) state.origin.assign(w.begin(), w.end());
  }
  return detail::AdaptiveSteps(task, learning_rate, state.accumulators, state.origin, state.weight).run(w);
}

}  // namespace xlogistic
