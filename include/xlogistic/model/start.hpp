#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/model/fitted.hpp"

namespace xlogistic::detail {

/// Where a fit starts, as Objective lays it out. `fitted` is what the model has so far, if anything.
Vector starting_values(const Fitted& fitted, bool intercept, const Matrix& matrix, const ClassIndex& classes,
                       const FitOptions& options);

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/start.ipp"
#endif
