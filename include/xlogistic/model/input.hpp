#pragma once

// From X, y and the values given for each row to the rows of a fit, checking each.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/core/weights.hpp"
#include "xlogistic/matrix/borrow.hpp"
#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/objective/observations.hpp"

namespace xlogistic::detail {

inline RowTable read_offsets(const Values& given, std::size_t rows, std::size_t outputs) {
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

inline void apply_class_weights(const std::vector<std::pair<std::int64_t, double>>& by_label, const Labels& labels,
                                Vector& weights, Ranks ranks = {}) {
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

/// The weights of `rows` under the class weights that balance `basis`.
inline Vector balanced_weights(const Observations& rows, const Observations& basis) {
  const double each = basis.total / static_cast<double>(basis.class_totals.size());
  Vector weights(rows.rows);
  for (std::size_t i = 0; i < rows.rows; ++i)
    weights[i] = rows.weight(i) * (each / basis.class_totals[rows.class_of(i)]);
  return weights;
}

inline void balance_classes(Observations& observations) {
  observations.weights = balanced_weights(observations, observations);
  observations.add_up();
}

/// The rows of a fit and the labels of its classes.
struct Responses {
  ClassIndex classes;
  Observations observations;
};

/// Balancing is left to the caller, because a cross-validation fold must balance its own rows.
inline Responses read_responses(std::size_t rows, const Labels& labels, const FitOptions& options) {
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
  Observations observations(rows, classes.size(), ranks);
  // A row with no weight may have a label that is no class.
  for (std::size_t i = 0; i < rows; ++i) observations.classes[i] = std::max(classes.find(labels[i]), 0);
  observations.weights = std::move(weights);
  together(options.team, [&] { observations.offsets = read_offsets(options.offsets, rows, observations.outputs()); });
  observations.add_up();
  return {std::move(classes), std::move(observations)};
}

struct FitInput {
  std::unique_ptr<Matrix> matrix;
  Responses responses;
};

template <Features X, Numbers Y>
FitInput read_input(const X& x, const Y& y, const FitOptions& options) {
  const Execution execution = common_execution(options);
  std::unique_ptr<Matrix> matrix;
  Labels labels;
  together(options.team, [&] {
    matrix = borrow(x, execution);
    labels = read_labels(y);
  });
  if (options.team != nullptr) require_same_problem(*matrix, options);
  Responses responses = read_responses(matrix->rows(), labels, options);
  return {std::move(matrix), std::move(responses)};
}

}  // namespace xlogistic::detail
