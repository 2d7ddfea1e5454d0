#pragma once

// Metrics of predicted probabilities.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/metrics/truth.hpp"

namespace xlogistic {
namespace detail {

inline double brier_score(const Predictions& p) {
  return weighted_mean(p.rows(), p.weights, [&](std::size_t i) {
    double sum = 0;
    for (std::size_t k = p.width == 2 ? 1 : 0; k < p.width; ++k) {
      const double error = p.value(i, k) - (p.is_event(i, k) ? 1 : 0);
      sum += error * error;
    }
    return sum;
  });
}

}  // namespace detail

/// The mean of -log p(y). Infinite if a true label has probability 0; LogisticRegression::log_loss never is.
template <Numbers Y>
double log_loss(const Y& y, const Values& probabilities, const MetricOptions& options = {}) {
  const detail::Predictions p = detail::read_predictions(detail::read_labels(y), probabilities, options);
  p.require_probabilities();
  return detail::weighted_mean(p.rows(), p.weights, [&](std::size_t i) {
    if (p.width > 1) return -std::log(p.value(i, p.classes[i]));
    return p.is_event(i, 0) ? -std::log(p.value(i, 0)) : -std::log1p(-p.value(i, 0));
  });
}

/// The mean squared error of the positive class's probability; with more than two classes, summed over all.
template <Numbers Y>
double brier_score(const Y& y, const Values& probabilities, const MetricOptions& options = {}) {
  const detail::Predictions p = detail::read_predictions(detail::read_labels(y), probabilities, options);
  p.require_probabilities();
  return detail::brier_score(p);
}

/// One entry for each bin that has any weight.
struct CalibrationCurve {
  std::vector<double> predicted;
  std::vector<double> observed;
  std::vector<double> weight;
};

/// Mean probability against the share of events, in `bins` equal bins. A bin includes its upper edge.
template <Numbers Y>
CalibrationCurve calibration_curve(const Y& y, const Values& probabilities, std::size_t bins = 10,
                                   const MetricOptions& options = {}) {
  if (bins == 0 || bins > 1'000'000) detail::fail("bins must be from 1 to 1000000, but is ", bins);
  const detail::Predictions p = detail::read_predictions(detail::read_labels(y), probabilities, options);
  p.require_probabilities();
  const std::size_t column = detail::positive_column(p);
  std::vector<double> edges(bins - 1);
  for (std::size_t b = 1; b < bins; ++b) edges[b - 1] = static_cast<double>(b) / static_cast<double>(bins);
  Vector predicted(bins);
  Vector observed(bins);
  Vector weight(bins);
  for (std::size_t i = 0; i < p.rows(); ++i) {
    const auto b =
        static_cast<std::size_t>(std::lower_bound(edges.begin(), edges.end(), p.value(i, column)) - edges.begin());
    predicted[b] += p.weight(i) * p.value(i, column);
    observed[b] += p.is_event(i, column) ? p.weight(i) : 0;
    weight[b] += p.weight(i);
  }
  CalibrationCurve curve;
  for (std::size_t b = 0; b < bins; ++b) {
    if (weight[b] == 0) continue;
    curve.predicted.push_back(predicted[b] / weight[b]);
    curve.observed.push_back(observed[b] / weight[b]);
    curve.weight.push_back(weight[b]);
  }
  return curve;
}

}  // namespace xlogistic
