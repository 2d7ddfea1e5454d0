#pragma once

// From the arguments of partial_fit and resume to the parts of a stream, checking each.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "xlogistic/model/fitted.hpp"
#include "xlogistic/solver/stochastic/stream_state.hpp"

namespace xlogistic::detail {

inline ClassIndex read_stream_classes(const Labels& given, const Fitted& fitted) {
  ClassIndex classes(given, {});
  if (classes.size() < 2) fail("classes must name two or more labels, but names ", classes.size());
  if (!fitted.parameters.empty() && classes.labels() != fitted.classes.labels())
    fail("classes must be the ", fitted.classes.size(), " that the model has");
  return classes;
}

/// Only sparse rows may leave out columns or bring new ones.
inline std::size_t read_stream_width(const Matrix& matrix, const Fitted& fitted, const ModelOptions& options) {
  if (matrix.is_sparse()) return std::max({matrix.columns(), fitted.columns, options.penalty_factors.size()});
  if (!fitted.parameters.empty()) fitted.require_columns(matrix);
  return matrix.columns();
}

/// Without penalty factors, one column stands for all.
inline Penalty read_stream_penalty(const ModelOptions& options, std::size_t columns) {
  if (options.standardize) fail("partial_fit cannot standardize, which needs all the rows first; use fit");
  if (!options.lower_bounds.empty() || !options.upper_bounds.empty()) fail("partial_fit cannot handle bounds; use fit");
  return read_penalty(options, options.penalty_factors.empty() ? 1 : columns);
}

/// Unlike a whole fit, a batch may lack a class, and may have no rows or no weight.
Observations read_batch(std::size_t rows, const Labels& labels, const ClassIndex& classes, const FitOptions& options);

void require_state_array(const char* name, const std::vector<double>& values, std::size_t size);

/// Makes `state` the stream of `fitted`, if it can be.
void resume(StreamState state, Fitted& fitted, StreamState& stream);

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/batch_input.ipp"
#endif
