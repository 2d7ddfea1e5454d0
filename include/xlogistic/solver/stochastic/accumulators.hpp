#pragma once

// The layout of StreamState::accumulators: a record for each column, one for the intercepts, and then the pairs of a
// column and a value that Centring keeps.

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/solver/stochastic/stream_state.hpp"

namespace xlogistic::detail {

/// The fields of a column's record. There is one z = root·v for each output.
struct ColumnRecord {
  enum Field : std::size_t { count, sum_of_sizes, root, z_values };

  static constexpr std::size_t width(std::size_t outputs) { return z_values + outputs; }
};

/// Where the records end and the pairs begin.
constexpr std::size_t end_of_records(std::size_t columns, std::size_t outputs) {
  return (columns + 1) * ColumnRecord::width(outputs);
}

inline std::span<const double> centring_pairs(const StreamState& state, std::size_t columns, std::size_t outputs) {
  return std::span(state.accumulators).subspan(std::min(end_of_records(columns, outputs), state.accumulators.size()));
}

/// The state of a wider model, in which column j has moved to places[j]. The places ascend, and the last is that of the
/// intercepts.
inline StreamState move_columns(const StreamState& state, Indices places, std::size_t outputs) {
  const std::span<const double> pairs = centring_pairs(state, places.size() - 1, outputs);
  const auto moved = [&](const std::vector<double>& records, std::size_t width) {
    std::vector<double> wider;
    if (records.empty()) return wider;
    wider.reserve((places.back() + 1) * width + pairs.size());
    wider.resize((places.back() + 1) * width);
    for (std::size_t j = 0; j < places.size(); ++j) {
      for (std::size_t k = 0; k < width; ++k) wider[places[j] * width + k] = records[j * width + k];
    }
    return wider;
  };
  std::vector<double> accumulators = moved(state.accumulators, ColumnRecord::width(outputs));
  for (std::size_t p = 0; p < pairs.size(); p += 2) {
    const std::size_t column = places[static_cast<std::size_t>(pairs[p])];
    accumulators.insert(accumulators.end(), {static_cast<double>(column), pairs[p + 1]});
  }
  return {state.rows,
          state.weight,
          state.loss,
          std::move(accumulators),
          moved(state.origin, outputs),
          moved(state.unrounded, outputs)};
}

}  // namespace xlogistic::detail
