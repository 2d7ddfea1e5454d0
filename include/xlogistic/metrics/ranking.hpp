#pragma once

// Metrics of the order that scores or probabilities put the rows in.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <utility>
#include <vector>

#include "xlogistic/metrics/truth.hpp"

namespace xlogistic {

/// From (0, 0) to (1, 1). Point i calls a row positive when its score is at least thresholds[i].
struct RocCurve {
  std::vector<double> false_positive_rates;
  std::vector<double> true_positive_rates;
  /// Descending; the first is the largest double.
  std::vector<double> thresholds;
};

namespace detail {

/// The weight of the events and of the other rows that score at least `threshold`.
struct Cut {
  double threshold;
  double events;
  double others;
};

/// One cut above all scores, then one for each distinct score, so tied rows move together.
inline std::vector<Cut> cuts(const Predictions& p, std::size_t column) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < p.rows(); ++i) {
    if (p.weight(i) > 0) order.emplace_back(p.value(i, column), i);
  }
  std::sort(order.begin(), order.end(), std::greater{});
  std::vector<Cut> result{{std::numeric_limits<double>::max(), 0, 0}};
  for (const auto& [score, i] : order) {
    if (result.size() == 1 || score != result.back().threshold)
      result.push_back({score, result.back().events, result.back().others});
    (p.is_event(i, column) ? result.back().events : result.back().others) += p.weight(i);
  }
  if (result.back().events == 0 || result.back().others == 0)
    fail("a ranking needs rows both of the class and outside it");
  return result;
}

/// For one class, or the mean over more than two classes of each against the rest.
template <std::invocable<const Cut&, const Cut&, const Cut&> Area>
double mean_area(const Predictions& p, const Area& area_between) {
  const std::size_t first = p.width == 2 ? 1 : 0;
  double sum = 0;
  for (std::size_t column = first; column < p.width; ++column) {
    const std::vector<Cut> all = cuts(p, column);
    for (std::size_t n = 1; n < all.size(); ++n) sum += area_between(all[n - 1], all[n], all.back());
  }
  return sum / static_cast<double>(p.width - first);
}

inline double roc_auc(const Predictions& p) {
  return mean_area(p, [](const Cut& from, const Cut& to, const Cut& total) {
    return (to.others - from.others) / total.others * (to.events + from.events) / total.events / 2;
  });
}

}  // namespace detail

template <Numbers Y>
RocCurve roc_curve(const Y& y, const Values& scores, const MetricOptions& options = {}) {
  const detail::Predictions p = detail::read_predictions(detail::read_labels(y), scores, options);
  const std::vector<detail::Cut> cuts = detail::cuts(p, detail::positive_column(p));
  RocCurve curve;
  for (const detail::Cut& cut : cuts) {
    curve.false_positive_rates.push_back(cut.others / cuts.back().others);
    curve.true_positive_rates.push_back(cut.events / cuts.back().events);
    curve.thresholds.push_back(cut.threshold);
  }
  return curve;
}

/// The chance that an event outscores a non-event; a tie counts half.
template <Numbers Y>
double roc_auc(const Y& y, const Values& scores, const MetricOptions& options = {}) {
  return detail::roc_auc(detail::read_predictions(detail::read_labels(y), scores, options));
}

/// Σ (gain in recall)·precision over the thresholds, with no interpolation.
template <Numbers Y>
double average_precision(const Y& y, const Values& scores, const MetricOptions& options = {}) {
  using detail::Cut;
  return detail::mean_area(detail::read_predictions(detail::read_labels(y), scores, options),
                           [](const Cut& from, const Cut& to, const Cut& total) {
                             return (to.events - from.events) / total.events * to.events / (to.events + to.others);
                           });
}

}  // namespace xlogistic
