#pragma once

#include "xlogistic/model/input.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE RowTable read_offsets(const Values& given, std::size_t rows, std::size_t outputs) {
  if (given.empty()) return {};
  if (given.size() != rows * outputs)
    fail("offsets must have ", rows, " × ", outputs, " values (rows × outputs), but has ", given.size());
  given.require_width("offsets", outputs, "rows × outputs");
  RowTable offsets(outputs, rows);
  for (std::size_t p = 0; p < given.size(); ++p) {
    if (!is_finite(given[p])) fail("offsets must be finite, but row ", p / outputs, " has ", given[p]);
    offsets[p % outputs][p / outputs] = given[p];
  }
  return offsets;
}

XLOGISTIC_ENGINE void apply_class_weights(const std::vector<std::pair<std::int64_t, double>>& by_label,
                                          const Labels& labels, Vector& weights, Ranks ranks) {
  if (by_label.empty()) return;
  const ClassIndex present(labels, {}, ranks);
  Vector factors(present.size(), 1);
  for (const auto& [label, weight] : by_label) {
    if (present.find(label) < 0) fail("class_weights names the label ", label, ", which is not in y");
    if (!is_finite(weight) || weight < 0)
      fail("the weight of class ", label, " must be finite and at least 0, but is ", weight);
    factors[static_cast<std::size_t>(present.find(label))] = weight;
  }
  if (weights.empty()) weights = Vector(labels.size(), 1);
  for (std::size_t i = 0; i < labels.size(); ++i)
    weights[i] *= factors[static_cast<std::size_t>(present.find(labels[i]))];
  require_usable_total(weights, labels.size(), ranks);
}

XLOGISTIC_ENGINE Responses read_responses(std::size_t rows, const Labels& labels, const FitOptions& options) {
  const Ranks ranks(options.team);
  if (ranks.total(rows) == 0) fail("X has no rows");
  Vector weights;
  together(options.team, [&] {
    require_one_for_each_row("y", labels.size(), rows);
    weights = read_each_weight(options.weights, rows);
  });
  require_usable_total(weights, rows, ranks);
  apply_class_weights(options.class_weights.by_label, labels, weights, ranks);
  ClassIndex classes(labels, weights, ranks);
  if (classes.size() < 2) {
    fail("y has only one class (", classes.labels()[0],
         !ranks.any(!weights.empty()) ? "" : ", among rows with positive weight", "); a fit needs two");
  }
  Observations observations(rows, FamilyChoice::unordered(classes.size()), ranks);
  // A row with no weight may have a label that is no class.
  for (std::size_t i = 0; i < rows; ++i) observations.classes[i] = std::max(classes.find(labels[i]), 0);
  observations.weights = std::move(weights);
  together(options.team, [&] { observations.offsets = read_offsets(options.offsets, rows, observations.outputs()); });
  observations.add_up();
  return {std::move(classes), std::move(observations)};
}

XLOGISTIC_ENGINE FitInput gather_input(Borrowed<std::unique_ptr<Matrix>, Execution> read_x, Borrowed<Labels> read_y,
                                       const FitOptions& options) {
  const Execution execution = common_execution(options);
  std::unique_ptr<Matrix> matrix;
  Labels labels;
  together(options.team, [&] {
    matrix = read_x(execution);
    labels = read_y();
  });
  if (options.team != nullptr) require_same_problem(*matrix, options);
  Responses responses = read_responses(matrix->rows(), labels, options);
  return {std::move(matrix), std::move(responses)};
}

}  // namespace xlogistic::detail
