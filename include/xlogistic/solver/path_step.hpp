#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/core/report.hpp"

namespace xlogistic::detail {

/// One strength's result.
struct PathStep {
  /// The parameters that are not 0, by ascending index.
  std::vector<std::pair<std::size_t, double>> parameters;
  FitReport report;
};

}  // namespace xlogistic::detail
