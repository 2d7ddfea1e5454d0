#pragma once

#include "xlogistic/solver/adagrad.hpp"
#include "xlogistic/solver/stochastic/adaptive_steps.hpp"

namespace xlogistic {

XLOGISTIC_ENGINE bool AdaGrad::sweep(const detail::RowTask& task, Vector& w, StreamState& state) const {
  detail::require_positive("learning_rate", learning_rate);
  if (state.accumulators.empty()) {
    if (state.weight > 0) detail::fail("this stream began with SgdAscent, and cannot go on with AdaGrad");
    // Spare room for the centres saves a wide model a copy of its records.
    constexpr std::size_t spare = 1024;
    const std::size_t size = detail::end_of_records(task.columns, task.outputs());
    state.accumulators.reserve(size + spare);
    state.accumulators.resize(size);
    if (!detail::is_zero(w)) state.origin.assign(w.begin(), w.end());
  }
  return detail::AdaptiveSteps(task, learning_rate, state).run(w);
}

}  // namespace xlogistic
