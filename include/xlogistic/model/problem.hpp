#pragma once

// From the user's arguments to the parts of an objective, checking each.

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/core/weights.hpp"
#include "xlogistic/matrix/borrow.hpp"
#include "xlogistic/model/agreement.hpp"
#include "xlogistic/model/options.hpp"
#include "xlogistic/objective/objective.hpp"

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

inline Vector read_bounds(const char* name, const Values& given, std::size_t columns, double none) {
  if (given.size() > 1 && given.size() != columns)
    fail("X has ", columns, " columns but ", name, " has ", given.size(), " values");
  Vector bounds(columns + 1, none);
  for (std::size_t j = 0; !given.empty() && j < columns; ++j) {
    const double bound = given[given.size() == 1 ? 0 : j];
    if (is_nan(bound) || (!is_finite(bound) && (bound > 0) != (none > 0)))
      fail(name, " has ", bound, " for column ", j);
    if (is_finite(bound)) bounds[j] = bound;
  }
  return bounds;
}

inline Penalty read_penalty(const ModelOptions& options, std::size_t columns) {
  Penalty penalty(columns, options.l1, options.l2);
  penalty.standardize = options.standardize;
  const Values& factors = options.penalty_factors;
  if (!factors.empty() && factors.size() != columns)
    fail("X has ", columns, " columns but penalty_factors has ", factors.size(), " values");
  for (std::size_t j = 0; j < factors.size(); ++j) {
    if (!is_finite(factors[j]) || factors[j] < 0)
      fail("penalty_factors must be finite and at least 0, but column ", j, " has ", factors[j]);
    penalty.factors[j] = factors[j];
  }
  if (options.lower_bounds.empty() && options.upper_bounds.empty()) return penalty;
  penalty.lower = read_bounds("lower_bounds", options.lower_bounds, columns, -unbounded);
  penalty.upper = read_bounds("upper_bounds", options.upper_bounds, columns, unbounded);
  for (std::size_t j = 0; j < columns; ++j) {
    if (penalty.lower[j] > penalty.upper[j]) {
      fail("column ", j, " has the lower bound ", penalty.lower[j], " above its upper bound ", penalty.upper[j]);
    }
  }
  return penalty;
}

/// Parameters, as Objective lays them out, from coefficients (outputs × columns) and intercepts. Either may be empty.
inline Vector read_parameters(const Values& coefficients, const Values& intercepts, std::size_t columns,
                              std::size_t outputs) {
  if (!coefficients.empty() && coefficients.size() != outputs * columns) {
    fail("the coefficients must have ", outputs, " × ", columns, " values (outputs × features), but have ",
         coefficients.size());
  }
  if (!intercepts.empty() && intercepts.size() != outputs)
    fail("there must be ", outputs, " intercepts, but there are ", intercepts.size());
  coefficients.require_width("the coefficients", columns, "outputs × features");
  Vector parameters((columns + 1) * outputs);
  for (std::size_t p = 0; p < coefficients.size(); ++p) {
    if (!is_finite(coefficients[p]))
      fail("the coefficient of column ", p % columns, " must be finite, but is ", coefficients[p]);
    parameters[p % columns * outputs + p / columns] = coefficients[p];
  }
  for (std::size_t k = 0; k < intercepts.size(); ++k) {
    if (!is_finite(intercepts[k])) fail("intercept ", k, " must be finite, but is ", intercepts[k]);
    parameters[columns * outputs + k] = intercepts[k];
  }
  return parameters;
}

}  // namespace xlogistic::detail
