// What fit, cv and a stream do alike.
#pragma once

#include <numeric>
#include <string>

#include <xlogistic/io/dataset.hpp>
#include <xlogistic/xlogistic.hpp>

#include "cli/arguments.hpp"
#include "cli/progress.hpp"

namespace cli {

inline constexpr const char* withheld_for_penalty =
    "A penalty biases the estimates on purpose, so they have no errors or p-values.";

/// The library would name these faults by its own labels and options.
inline void require_fittable(const xl::ReadReport& data, const Arguments& arguments) {
  if (data.classes.size() < 2) {
    throw xl::Error(xl::printable(arguments.data[0]) + ": every row has the label " +
                    xl::printable(data.encoding.class_name(data.classes[0])) + ", but a fit needs two classes" +
                    (arguments.stream ? "; if others come later, list them with --classes" : ""));
  }
  if (data.classes.size() > 2 && !data.encoding.offset.empty())
    throw xl::Error("--offset needs two classes, but there are " + std::to_string(data.classes.size()));
}

inline xl::FitOptions fit_options(const xl::DataBatch& rows, const Arguments& arguments) {
  return {.weights = rows.weights,
          .class_weights = {.balanced = arguments.balanced},
          .offsets = rows.offsets,
          .execution = arguments.read.execution,
          .team = arguments.read.team};
}

/// `step` is what the callback counts.
inline void show_progress(xl::FitOptions& options, ProgressLine& line, const char* step) {
  if (!line.is_on()) return;
  options.progress = [&line, step](const xl::Progress& progress) {
    line.show(step + (' ' + std::to_string(progress.iteration)) + ", objective " + std::to_string(progress.objective));
    return true;
  };
}

inline double sum_over_ranks(double value, const Arguments& arguments) {
  if (arguments.read.team != nullptr) arguments.read.team->sum({&value, 1});
  return value;
}

/// Of this rank's rows.
inline double total_weight(const xl::DataBatch& rows) {
  return rows.weights.empty() ? static_cast<double>(rows.y.size())
                              : std::reduce(rows.weights.begin(), rows.weights.end());
}

inline double log_likelihood(const xl::LogisticRegression<double>& model, const xl::DataBatch& rows,
                             const Arguments& arguments) {
  const double weight = total_weight(rows);
  const auto mine = [&] {
    return weight == 0
               ? 0
               : -weight * model.log_loss(rows.X, rows.y, rows.weights, {rows.offsets, arguments.read.execution});
  };
  return sum_over_ranks(xl::together(arguments.read.team, mine), arguments);
}

}  // namespace cli
