#pragma once

// partial_fit: a batch is learnt whole or not at all, at a cost that follows its own size.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/model/batch_input.hpp"
#include "xlogistic/model/fitted.hpp"
#include "xlogistic/solver/stochastic/accumulators.hpp"

namespace xlogistic::detail {

/// The checked arguments of one call.
class Batch {
 public:
  Batch(const Matrix& matrix, const Labels& labels, const Labels& classes, const Fitted& fitted,
        const ModelOptions& model, const FitOptions& options, const StreamState& state)
      : matrix_(matrix),
        options_(options),
        intercept_(model.intercept),
        classes_(read_stream_classes(classes, fitted)),
        columns_(read_stream_width(matrix, fitted, model)),
        penalty_(read_stream_penalty(model, columns_)),
        observations_(read_batch(matrix.rows(), labels, classes_, options)),
        touched_(columns_ + 1, matrix, centring_pairs(state, fitted.columns, observations_.outputs())),
        all_(columns_ + 1) {}

  /// The model's width once it has this batch.
  [[nodiscard]] std::size_t columns() const { return columns_; }

  /// A penalty moves every coefficient.
  [[nodiscard]] const ColumnSet& changed() const { return penalty_.l1 > 0 || penalty_.l2 > 0 ? all_ : touched_; }

  /// The model at that width, or its start if it is not fitted.
  [[nodiscard]] Fitted widened(const Fitted& fitted) const {
    const std::size_t outputs = observations_.outputs();
    if (!fitted.parameters.empty()) {
      Vector wider((columns_ + 1) * outputs);
      std::copy_n(fitted.parameters.data(), fitted.columns * outputs, wider.data());
      std::copy_n(fitted.parameters.end() - outputs, outputs, wider.end() - outputs);
      return {classes_, columns_, std::move(wider)};
    }
    const Start start = options_.start.values(columns_, outputs);
    Vector parameters = read_parameters(start.coefficients, start.intercepts, columns_, outputs);
    if (!intercept_) std::fill(parameters.end() - outputs, parameters.end(), 0.0);
    return {classes_, columns_, std::move(parameters)};
  }

  [[nodiscard]] StreamState widened(const StreamState& state, std::size_t from) const {
    std::vector<std::size_t> places = all_indices(from + 1);
    places.back() = columns_;
    return move_columns(state, places, observations_.outputs());
  }

  template <StreamSolver S>
  FitReport learn(const S& solver, Vector& parameters, StreamState& state) const {
    const auto sweep = [&](const RowTask& task, bool& finite) { finite = solver.sweep(task, parameters, state); };
    return report(S::name, try_to_learn(sweep, parameters, state), state);
  }

 private:
  /// On overflow, which returns false, and on bad input, which throws, the parameters and the state are put back.
  bool try_to_learn(Callback<const RowTask&, bool&> sweep, Vector& parameters, StreamState& state) const;

  [[nodiscard]] FitReport report(std::string_view solver, bool was_learnt, const StreamState& state) const;

  const Matrix& matrix_;
  const FitOptions& options_;
  bool intercept_;
  ClassIndex classes_;
  std::size_t columns_;
  Penalty penalty_;
  Observations observations_;
  ColumnSet touched_;
  ColumnSet all_;
};

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/stream.ipp"
#endif
