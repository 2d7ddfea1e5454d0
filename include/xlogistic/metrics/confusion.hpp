#pragma once

// Metrics of predicted labels.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/core/labels.hpp"
#include "xlogistic/core/weights.hpp"

namespace xlogistic {

/// The weight of the rows for each true and predicted label. A ratio of 0 to 0 counts as 0.
class ConfusionMatrix {
 public:
  ConfusionMatrix(const detail::Labels& truth, const detail::Labels& predicted, const Values& given_weights) {
    const std::size_t rows = truth.size();
    if (rows == 0) detail::fail("y has no rows");
    detail::require_one_for_each_row("the prediction", predicted.size(), rows);
    const Vector weights = detail::read_weights(given_weights, rows);
    classes_.add(truth, weights);
    classes_.add(predicted, weights);
    counts_ = Vector(classes_.size() * classes_.size());
    for (std::size_t i = 0; i < rows; ++i) {
      const double weight = weights.empty() ? 1 : weights[i];
      if (weight > 0) counts_[place(truth[i]) * classes_.size() + place(predicted[i])] += weight;
    }
  }

  /// The labels that occur, true or predicted, ascending.
  [[nodiscard]] const std::vector<std::int64_t>& classes() const { return classes_.labels(); }

  [[nodiscard]] double count(std::int64_t truth, std::int64_t predicted) const {
    return counts_[place(truth) * classes_.size() + place(predicted)];
  }

  [[nodiscard]] double precision(std::int64_t label) const { return ratio(count(label, label), called(label)); }
  [[nodiscard]] double recall(std::int64_t label) const { return ratio(count(label, label), actual(label)); }
  [[nodiscard]] double f1(std::int64_t label) const {
    return ratio(2 * count(label, label), called(label) + actual(label));
  }

  /// For two classes, the larger label's; for more, the plain mean over the classes.
  [[nodiscard]] double precision() const { return overall(&ConfusionMatrix::precision); }
  [[nodiscard]] double recall() const { return overall(&ConfusionMatrix::recall); }
  [[nodiscard]] double f1() const { return overall(&ConfusionMatrix::f1); }

 private:
  static double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

  [[nodiscard]] std::size_t place(std::int64_t label) const {
    if (classes_.find(label) < 0) detail::fail("the label ", label, " is neither true nor predicted for any row");
    return static_cast<std::size_t>(classes_.find(label));
  }

  [[nodiscard]] double called(std::int64_t label) const {
    double sum = 0;
    for (const std::int64_t truth : classes()) sum += count(truth, label);
    return sum;
  }

  [[nodiscard]] double actual(std::int64_t label) const {
    double sum = 0;
    for (const std::int64_t predicted : classes()) sum += count(label, predicted);
    return sum;
  }

  [[nodiscard]] double overall(double (ConfusionMatrix::*metric)(std::int64_t) const) const {
    if (classes_.size() == 2) return (this->*metric)(classes().back());
    double sum = 0;
    for (const std::int64_t label : classes()) sum += (this->*metric)(label);
    return sum / static_cast<double>(classes_.size());
  }

  detail::ClassIndex classes_;
  Vector counts_;
};

template <Numbers Y, Numbers Predicted>
ConfusionMatrix confusion_matrix(const Y& y, const Predicted& predicted, const Values& weights = {}) {
  return {detail::read_labels(y), detail::read_labels(predicted), weights};
}

/// The weighted share of rows whose predicted label is the true one.
template <Numbers Y, Numbers Predicted>
double accuracy(const Y& y, const Predicted& predicted, const Values& weights = {}) {
  const detail::Labels truth = detail::read_labels(y);
  const detail::Labels guesses = detail::read_labels(predicted);
  detail::require_one_for_each_row("y", truth.size(), guesses.size());
  return detail::weighted_mean(truth.size(), detail::read_weights(weights, truth.size()),
                               [&](std::size_t i) { return truth[i] == guesses[i] ? 1.0 : 0.0; });
}

}  // namespace xlogistic
