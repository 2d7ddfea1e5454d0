#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <vector>

#include "xlogistic/solver/stochastic/row_task.hpp"

namespace xlogistic {

/// What a stochastic solver carries from row to row, besides the parameters. Every number is finite.
struct StreamState {
  /// Of all batches so far. 0 means that no stream has begun.
  std::uint64_t rows = 0;
  /// The rows' total weight: the clock of the step schedule and of the penalty.
  double weight = 0;
  /// Their weighted sum of log-losses, each from before the row's own step.
  double loss = 0;
  /// AdaGrad's sums: 3 + outputs values for each column, then for the intercepts. Pairs of a column and its centre
  /// follow, or at first those of the first rows' values. Empty for SgdAscent.
  std::vector<double> accumulators{};
  /// The parameters that AdaGrad started from, column by column and then the intercepts. Empty for zeros.
  std::vector<double> origin{};
  /// For a model in float, the parameters in double, laid out as `origin`. Otherwise empty.
  std::vector<double> unrounded{};

  bool operator==(const StreamState&) const = default;
};

/// A policy that partial_fit takes: SgdAscent or AdaGrad.
template <class S>
concept StreamSolver = requires(const S& solver, const detail::RowTask& task, Vector& parameters, StreamState& state) {
  { S::name } -> std::convertible_to<std::string_view>;
  { solver.sweep(task, parameters, state) } -> std::same_as<bool>;
};

}  // namespace xlogistic
