#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/stochastic/row_steps.hpp"
#include "xlogistic/solver/stochastic/stream_state.hpp"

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

  /// The step for one row x, whose label is y and whose probability under w is p.
  static void step(detail::RowCoefficients& w, double rate, detail::RowMultiple x, detail::RowLabel y,
                   detail::RowProbability p) {
    w += rate * (y - p) * x;
  }

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;

  /// One step for each of the task's rows. Returns false if a score overflows.
  bool sweep(const detail::RowTask& task, Vector& parameters, StreamState& state) const;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/sgd_ascent.ipp"
#endif
