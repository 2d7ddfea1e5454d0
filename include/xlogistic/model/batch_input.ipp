#pragma once

#include "xlogistic/model/batch_input.hpp"
#include "xlogistic/solver/stochastic/accumulators.hpp"
#include "xlogistic/solver/stochastic/centring.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Observations read_batch(std::size_t rows, const Labels& labels, const ClassIndex& classes,
                                         const FitOptions& options) {
  if (options.team != nullptr)
    fail("partial_fit takes its rows one after another, so a team cannot share them; use fit");
  if (options.class_weights.balanced)
    fail("partial_fit cannot balance the classes, which needs all the rows first; give class_weights.by_label");
  if (options.progress || options.record_objective)
    fail("partial_fit has no iterations to follow; read the report of each batch");
  require_one_for_each_row("y", labels.size(), rows);
  Observations batch(rows, FamilyChoice::unordered(classes.size()));
  const bool is_weightless = rows > 0 && options.weights.size() == rows &&
                             std::ranges::all_of(options.weights, [](double s) { return magnitude_bits(s) == 0; });
  batch.weights = is_weightless ? Vector(rows) : read_weights(options.weights, rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int32_t place = classes.find(labels[i]);
    if (place < 0 && batch.weight(i) > 0)
      fail("y has the label ", labels[i], " at row ", i, ", which is not one of the classes");
    batch.classes[i] = std::max(place, 0);
  }
  if (!options.class_weights.by_label.empty()) {
    Labels each(classes.size());
    std::ranges::copy(classes.labels(), each.begin());
    Vector factors;
    apply_class_weights(options.class_weights.by_label, each, factors);
    if (batch.weights.empty()) batch.weights = Vector(rows, 1);
    for (std::size_t i = 0; i < rows; ++i) batch.weights[i] *= factors[batch.class_of(i)];
  }
  batch.offsets = read_offsets(options.offsets, rows, batch.outputs());
  return batch;
}

XLOGISTIC_ENGINE void require_state_array(const char* name, const std::vector<double>& values, std::size_t size) {
  if (!values.empty() && values.size() != size)
    fail("the stream state has ", values.size(), " values in ", name, ", but this model needs ", size);
  if (!std::ranges::all_of(values, is_finite)) fail("the stream state has a value in ", name, " that is not finite");
}

inline void require_accumulators(const StreamState& state, std::size_t columns, std::size_t outputs) {
  const std::span<const double> pairs = centring_pairs(state, columns, outputs);
  require_state_array("accumulators", state.accumulators, end_of_records(columns, outputs) + pairs.size() / 2 * 2);
  const std::size_t width = ColumnRecord::width(outputs);
  for (std::size_t j = 0; j <= columns; ++j) {
    const double* record = &state.accumulators[j * width];
    const bool is_unseen = std::all_of(record, record + width, [](double value) { return value == 0; });
    if (!is_unseen &&
        (record[ColumnRecord::count] < 1 || record[ColumnRecord::sum_of_sizes] <= 0 || record[ColumnRecord::root] <= 0))
      fail("the stream state has impossible accumulators for column ", j);
  }
  const bool are_centres = state.accumulators[columns * width + ColumnRecord::count] >= Centring::first_rows;
  for (std::size_t p = 0; p < pairs.size(); p += 2) {
    const bool is_column = pairs[p] >= 0 && pairs[p] < static_cast<double>(columns) && pairs[p] == std::floor(pairs[p]);
    if (!is_column || (are_centres && p > 0 && pairs[p] <= pairs[p - 2]))
      fail("the stream state has impossible accumulators for the centre of column ", pairs[p]);
  }
}

XLOGISTIC_ENGINE void resume(StreamState state, Fitted& fitted, StreamState& stream) {
  require_non_negative("the stream state's weight", state.weight);
  require_non_negative("the stream state's loss", state.loss);
  if (!state.accumulators.empty()) require_accumulators(state, fitted.columns, fitted.outputs());
  require_state_array("origin", state.origin, fitted.parameters.size());
  require_state_array("unrounded", state.unrounded, fitted.parameters.size());
  if (state.rows == 0 && state != StreamState{}) fail("the stream state has no rows, but is not empty");
  if (state.accumulators.empty() && !state.origin.empty()) fail("the stream state has an origin but no accumulators");
  for (std::size_t p = 0; p < state.unrounded.size(); ++p) {
    using Float = std::numeric_limits<float>;
    if (std::abs(state.unrounded[p] - fitted.parameters[p]) >
        Float::epsilon() * std::abs(state.unrounded[p]) + Float::min())
      fail("the stream state belongs to other coefficients, in column ", p / fitted.outputs());
  }
  std::ranges::copy(std::exchange(state.unrounded, {}), fitted.parameters.begin());
  stream = std::move(state);
}

}  // namespace xlogistic::detail
