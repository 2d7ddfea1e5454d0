#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/core/weights.hpp"

namespace xlogistic {

/// A metric's predictions are a table of rows × classes, as predict_proba gives, or one number for each row. Single
/// numbers are for the `positive` class against the rest.
struct MetricOptions {
  /// One for each row.
  Values weights{};
  /// The labels of a table's columns, ascending. By default, those in y.
  std::vector<std::int64_t> classes{};
  /// By default, the larger of two classes.
  std::optional<std::int64_t> positive{};
};

namespace detail {

/// Predictions beside the truth, checked. With one column, class 1 is the one that it predicts and class 0 the rest.
struct Predictions {
  std::size_t width = 1;
  /// rows × width
  Vector values;
  Array<std::size_t> classes;
  /// Empty when all are 1.
  Vector weights;

  [[nodiscard]] std::size_t rows() const { return classes.size(); }
  [[nodiscard]] double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  [[nodiscard]] double value(std::size_t row, std::size_t column) const { return values[row * width + column]; }
  [[nodiscard]] bool is_event(std::size_t row, std::size_t column) const {
    return classes[row] == (width == 1 ? 1 : column);
  }

  void require_probabilities() const {
    for (std::size_t p = 0; p < values.size(); ++p) {
      if (values[p] < 0 || values[p] > 1)
        fail("probabilities must be from 0 to 1, but row ", p / width, " has ", values[p]);
    }
  }
};

inline Predictions read_predictions(const Labels& labels, const Values& values, const MetricOptions& options) {
  const std::size_t rows = labels.size();
  if (rows == 0) fail("y has no rows");
  Predictions result{values.size() / rows, Vector(values.size()), Array<std::size_t>(rows),
                     read_weights(options.weights, rows)};
  const ClassIndex classes = options.classes.empty() ? ClassIndex(labels, result.weights)
                                                     : ClassIndex::from_sorted(read_labels(options.classes));
  if (values.size() != rows && values.size() != rows * classes.size()) {
    fail("y has ", rows, " rows and ", classes.size(), " classes, but there are ", values.size(), " predictions");
  }
  values.require_width("predictions", result.width, "rows × classes");
  for (std::size_t p = 0; p < values.size(); ++p) {
    if (!is_finite(values[p])) fail("predictions must be finite, but row ", p / result.width, " has ", values[p]);
    result.values[p] = values[p];
  }
  if (result.width == 1 && !options.positive && classes.size() != 2) {
    fail("y has ", classes.size(), " classes, so one prediction for each row needs the option `positive`");
  }
  for (std::size_t i = 0; i < rows; ++i) {
    if (result.weight(i) == 0) continue;
    if (classes.find(labels[i]) < 0)
      fail("y has the label ", labels[i], " at row ", i, ", which is not one of the classes");
    const bool is_positive = labels[i] == options.positive.value_or(classes.labels().back());
    result.classes[i] =
        static_cast<std::size_t>(result.width > 1 ? classes.find(labels[i]) : static_cast<int>(is_positive));
  }
  if (result.width == 1 || !options.positive) return result;
  const std::int32_t column = classes.find(*options.positive);
  if (column < 0) fail("the positive label ", *options.positive, " is not one of the classes");
  Vector single(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    single[i] = result.value(i, static_cast<std::size_t>(column));
    result.classes[i] = labels[i] == *options.positive ? 1 : 0;
  }
  return {1, std::move(single), std::move(result.classes), std::move(result.weights)};
}

/// The column that a curve is drawn for.
inline std::size_t positive_column(const Predictions& predictions) {
  if (predictions.width > 2)
    fail("a curve is for one class against the rest; with ", predictions.width, " classes, set the option `positive`");
  return predictions.width - 1;
}

}  // namespace detail
}  // namespace xlogistic
