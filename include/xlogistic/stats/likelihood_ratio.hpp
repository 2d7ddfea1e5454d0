#pragma once

#include "xlogistic/core/engine.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic {

/// Tests a model against a larger one that contains it, fitted to the same rows in the same order. Throws if the data
/// show that the two are not nested.
LikelihoodRatioTest likelihood_ratio_test(const Summary& smaller, const Summary& larger);

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/stats/likelihood_ratio.ipp"
#endif
