#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlogistic/solver/stochastic/epochs.hpp"

namespace xlogistic {

/// Stochastic gradient steps with a rate for each column, which falls as the column's gradients add up. The rates
/// adapt to each column's unit, so raw data needs no scaling and no tuning.
struct AdaGrad {
  /// About how far the first step moves a score.
  double learning_rate = 0.7;
  std::size_t epochs = 10;
  /// A new order of the rows for each epoch, from `seed`. Otherwise file order.
  bool shuffle = true;
  std::uint64_t seed = 0;
  /// Stop within this relative distance of the optimal objective. 0 runs all the epochs.
  double tolerance = 0;

  static constexpr std::string_view name = "AdaGrad";
  static constexpr bool handles_l1 = true;

  Status solve(Objective& objective, Vector& w, Monitor& monitor) const {
    if (objective.penalty().has_bounds()) detail::fail(name, " cannot handle bounds; use the default solver");
    return detail::run_epochs(*this, objective, w, monitor);
  }

  /// One step for each of the task's rows. Returns false if a score overflows.
  bool sweep(const detail::RowTask& task, Vector& w, StreamState& state) const;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/adagrad.ipp"
#endif
