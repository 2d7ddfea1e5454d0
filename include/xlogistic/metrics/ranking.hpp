#pragma once

// Metrics of the order that scores or probabilities put the rows in.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <tuple>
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

/// A row's score, and its weight, which is negative unless it is an event.
struct Ranked {
  double score;
  double weight;
};

/// The rows with any weight, from the highest score down. They are first dealt into bins by their scores' leading bits,
/// which leaves the sort a few rows at a time.
inline std::vector<Ranked> ranked(const Predictions& p, std::size_t column) {
  const auto key = [&](std::size_t i) {
    const double score = p.value(i, column);
    return score < 0 ? (std::uint64_t{1} << 63U) + magnitude_bits(score) / 2
                     : (std::uint64_t{1} << 63U) - magnitude_bits(score) / 2;
  };
  const auto for_each_row = [&](const auto& visit) {
    for (std::size_t i = 0; i < p.rows(); ++i) {
      if (p.weight(i) > 0) visit(i);
    }
  };
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  for_each_row([&](std::size_t i) {
    std::tie(lowest, highest) = std::pair(std::min(lowest, key(i)), std::max(highest, key(i)));
  });
  unsigned shift = 0;
  while ((highest - lowest) >> shift > std::min<std::size_t>(p.rows(), 1U << 18U)) ++shift;
  std::vector<std::size_t> ends(((highest - lowest) >> shift) + 2);
  for_each_row([&](std::size_t i) { ++ends[((key(i) - lowest) >> shift) + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Ranked> rows(ends.back());
  for_each_row([&](std::size_t i) {
    rows[ends[(key(i) - lowest) >> shift]++] = {p.value(i, column), p.is_event(i, column) ? p.weight(i) : -p.weight(i)};
  });
  for (std::size_t bin = 0; bin + 1 < ends.size(); ++bin)
    std::sort(rows.data() + (bin == 0 ? 0 : ends[bin - 1]), rows.data() + ends[bin],
              [](const Ranked& a, const Ranked& b) { return a.score > b.score; });
  return rows;
}

/// Calls visit(from, to) for each step down the distinct scores, so tied rows move together. Returns the last cut.
template <std::invocable<const Cut&, const Cut&> Visit>
Cut walk_cuts(const Predictions& p, std::size_t column, const Visit& visit) {
  const std::vector<Ranked> rows = ranked(p, column);
  Cut from{std::numeric_limits<double>::max(), 0, 0};
  Cut to = from;
  for (std::size_t n = 0; n < rows.size(); ++n) {
    to = {rows[n].score, to.events + std::max(rows[n].weight, 0.0), to.others + std::max(-rows[n].weight, 0.0)};
    if (n + 1 == rows.size() || rows[n + 1].score != to.threshold) visit(std::exchange(from, to), to);
  }
  if (to.events == 0 || to.others == 0) fail("a ranking needs rows both of the class and outside it");
  return to;
}

/// For one class, or the mean over more than two classes of each against the rest.
template <std::invocable<const Cut&, const Cut&, const Cut&> Area>
double mean_area(const Predictions& p, const Area& area_between) {
  const std::size_t first = p.width == 2 ? 1 : 0;
  double sum = 0;
  for (std::size_t column = first; column < p.width; ++column) {
    Cut total{0, 0, 0};
    for (std::size_t i = 0; i < p.rows(); ++i) {
      total.events += p.is_event(i, column) ? p.weight(i) : 0;
      total.others += p.is_event(i, column) ? 0 : p.weight(i);
    }
    walk_cuts(p, column, [&](const Cut& from, const Cut& to) { sum += area_between(from, to, total); });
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
  RocCurve curve{{0}, {0}, {std::numeric_limits<double>::max()}};
  const detail::Cut total =
      detail::walk_cuts(p, detail::positive_column(p), [&](const detail::Cut& /*from*/, const detail::Cut& to) {
        curve.false_positive_rates.push_back(to.others);
        curve.true_positive_rates.push_back(to.events);
        curve.thresholds.push_back(to.threshold);
      });
  for (double& rate : curve.false_positive_rates) rate /= total.others;
  for (double& rate : curve.true_positive_rates) rate /= total.events;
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
