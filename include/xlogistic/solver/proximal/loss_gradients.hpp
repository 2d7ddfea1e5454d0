#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// S times the loss's gradients at several points, in one pass: sums[(j·points + point)·outputs + k].
inline void loss_gradients(Objective& objective, const std::vector<Point>& points, Vector& sums) {
  const std::size_t outputs = objective.outputs();
  const Observations& observations = objective.observations();
  const Vector no_intercepts(outputs);
  const auto fill = [&](const Block& block, double& /*total*/) {
    for (std::size_t n = 0; n < points.size(); ++n) {
      const Block own{block.first, block.count, block.values.from(n * outputs, 0)};
      for (std::size_t k = 0; k < outputs; ++k)
        std::copy_n(points[n].scores[k] + block.first, block.count, own.values[k]);
      complete_scores(objective.execution().simd, own, outputs, no_intercepts.data(), nullptr, observations.offsets);
      objective.family().residuals(own.values, block.count, observations.targets(block.first), WantLoss::no);
    }
  };
  objective.sweep(points.size() * outputs, nullptr, fill, &sums);
}

}  // namespace xlogistic::detail
