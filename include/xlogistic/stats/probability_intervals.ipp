#pragma once

#include "xlogistic/stats/contrasts.hpp"
#include "xlogistic/stats/probability_intervals.hpp"
#include "xlogistic/stats/row_effects.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE ProbabilityIntervals probability_intervals(const Summary& summary, const Matrix& matrix,
                                                            const xt::xtensor<double, 2>& logarithms) {
  ProbabilityIntervals result{logarithms, logarithms, logarithms};
  const std::size_t classes = summary.class_totals.size();
  const double z = WaldDistribution(summary.level, summary.degrees_of_freedom).bound();
  const auto on_row = [&](std::size_t /*part*/, const RowEffects& effects) {
    const std::size_t i = effects.row();
    Vector shares(classes);
    for (std::size_t k = 0; k < classes; ++k) {
      // The log-odds of class k is its score less the log-sum of the others', whose slopes are their shares.
      double highest = -unbounded;
      for (std::size_t l = 0; l < classes; ++l) highest = l == k ? highest : std::max(highest, logarithms(i, l));
      double rest = 0;
      for (std::size_t l = 0; l < classes; ++l) rest += shares[l] = l == k ? 0 : std::exp(logarithms(i, l) - highest);
      const double error = length_of(effects.directions(), [&](std::size_t r) {
        double change = effects.on_class(r, k);
        for (std::size_t l = 0; l < classes; ++l) change -= shares[l] / rest * effects.on_class(r, l);
        return change;
      });
      const double log_odds = logarithms(i, k) - highest - std::log(rest);
      result.probability(i, k) = std::exp(logarithms(i, k));
      result.lower(i, k) = logistic(log_odds - z * error);
      result.upper(i, k) = logistic(log_odds + z * error);
    }
  };
  const std::size_t parts = matrix.parts(summary.covariance_root.size());
  for_each_row_effects(matrix, summary.model.intercepts().size(), summary.covariance_root, parts, on_row);
  return result;
}

}  // namespace xlogistic::detail
