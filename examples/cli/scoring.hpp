// What predict and evaluate do alike.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include <xlogistic/io/dataset.hpp>
#include <xlogistic/io/saved_model.hpp>

#include "cli/arguments.hpp"
#include "cli/files.hpp"

namespace cli {

inline xl::SavedModel read_model_to_score(const Arguments& arguments) {
  xl::SavedModel saved = read_model(arguments.model_in);
  const std::size_t classes = saved.model.classes().size();
  if (classes != 2 && (arguments.threshold || !arguments.read.offset.empty()))
    throw xl::Error("--threshold and --offset need two classes, but the model has " + std::to_string(classes));
  return saved;
}

/// rows × classes
inline xt::xtensor<double, 2> probabilities_of(const xl::LogisticRegression<double>& model, const xl::DataBatch& rows,
                                               const Arguments& arguments) {
  return model.predict_proba(rows.X, {rows.offsets, arguments.read.execution});
}

/// The place of the class that a row's probabilities predict.
inline std::size_t predicted_class(std::span<const double> probabilities, const Arguments& arguments) {
  if (probabilities.size() == 2) return probabilities[1] >= arguments.threshold.value_or(0.5) ? 1 : 0;
  return static_cast<std::size_t>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace cli
