#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlogistic/solver/stochastic/epochs.hpp"
#include "xlogistic/solver/stochastic/row_steps.hpp"

namespace xlogistic {

/// The textbook's stochastic gradient ascent on the likelihood: w ← w + rate·(yᵢ - pᵢ)·xᵢ for each row in turn, on
/// the data as given (Robbins and Monro, 1951). With L2, each row first shrinks w by 1 - rate·l2.
struct SgdAscent {
  double learning_rate = 0.001;
  std::size_t epochs = 200;
  /// A new order of the rows for each epoch, from `seed`. Otherwise file order.
  bool shuffle = true;
  std::uint64_t seed = 0;
  /// Epoch e, from 0, uses learning_rate/(1 + decay·e). A stream is all one epoch.
  double decay = 0;
  /// After t rows, counted by weight and across epochs and batches, the rate is also divided by 1 + row_decay·t.
  double row_decay = 0;
  /// Stop within this relative distance of the optimal objective. 0 runs all the epochs.
  double tolerance = 0;

  static constexpr std::string_view name = "stochastic gradient ascent";

  Status solve(Objective& objective, Vector& w, Monitor& monitor) const {
    return detail::run_epochs(*this, objective, w, monitor);
  }

  /// One step for each of the task's rows. Returns false if a score overflows.
  bool sweep(const detail::RowTask& task, Vector& w, StreamState& state) const {
    detail::require_positive("learning_rate", learning_rate);
    detail::require_non_negative("decay", decay);
    detail::require_non_negative("row_decay", row_decay);
    if (task.penalty.l1 > 0) detail::fail(name, " cannot handle an l1 penalty; use AdaGrad");
    if (!state.accumulators.empty()) detail::fail("this stream began with AdaGrad, and cannot go on with SgdAscent");
    const double rate = learning_rate / (1 + decay * static_cast<double>(task.epoch));
    // `slowdown` is 1 unless there is a row_decay.
    const auto step = [rate](auto& w, auto x, auto y, auto p, double slowdown) { w += slowdown * rate * (y - p) * x; };
    return detail::PlainSteps(task, rate, row_decay).run(w, state.weight, step);
  }
};

}  // namespace xlogistic
