#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/stats/summary.hpp"

namespace xlogistic {

/// Each is rows × classes.
struct ProbabilityIntervals {
  xt::xtensor<double, 2> probability;
  xt::xtensor<double, 2> lower;
  xt::xtensor<double, 2> upper;
};

namespace detail {

/// `logarithms` are those of the rows' probabilities.
ProbabilityIntervals probability_intervals(const Summary& summary, const Matrix& matrix,
                                           const xt::xtensor<double, 2>& logarithms);

}  // namespace detail

/// Wald intervals for each class's log-odds, at the summary's level and covariance, turned back into probabilities.
template <Features X>
ProbabilityIntervals probability_intervals(const Summary& summary, const X& x, const PredictOptions& options = {}) {
  if (summary.covariance_root.empty())
    detail::fail("this fit has no intervals for its probabilities. ", summary.message);
  const xt::xtensor<double, 2> logarithms = summary.model.predict_log_proba(x, options);
  return detail::probability_intervals(summary, *detail::borrow(x, options.execution), logarithms);
}

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/stats/probability_intervals.ipp"
#endif
