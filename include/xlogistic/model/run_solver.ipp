#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/model/run_solver.hpp"
#include "xlogistic/model/weighting.hpp"
#include "xlogistic/problem/deviations.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void set_standard_units(Objective& objective) {
  const Vector deviations = column_deviations(objective.matrix(), objective.observations());
  std::copy(deviations.begin(), deviations.end(), objective.penalty().units.begin());
}

XLOGISTIC_ENGINE bool may_be_optimal(Objective& objective, const Vector& parameters) {
  // Ten times the default tolerance, relative to the objective.
  constexpr double marked_decrease = 1e-5;
  const Penalty& penalty = objective.penalty();
  const std::vector<ColumnStatistics> statistics = column_statistics(objective.matrix(), objective.observations());
  Vector gradient;
  const double value = objective.value_and_gradient(parameters, gradient);
  double largest_decrease = 0;
  for (std::size_t p = 0; p < objective.columns() * objective.outputs(); ++p) {
    const std::size_t j = p / objective.outputs();
    const double w = parameters[p];
    if (w < penalty.lowest(j) || w > penalty.highest(j)) {
      fail("the solver left the coefficient of column ", j, " at ", w,
           ", outside its bounds; a policy with handles_l1 must apply objective.penalty().proximal");
    }
    const double curvature = most_curvature * statistics[j].mean_square + penalty.ridge(j);
    if (curvature == 0) continue;
    const double change = penalty.proximal(j, w - gradient[p] / curvature, 1 / curvature) - w;
    const double l1_change = penalty.lasso(j) * (std::abs(w + change) - std::abs(w));
    largest_decrease = std::max(largest_decrease, -change * (gradient[p] + curvature / 2 * change) - l1_change);
  }
  return largest_decrease <= marked_decrease * value;
}

XLOGISTIC_ENGINE FitReport report_on(const AnyPolicy& policy, const Objective& objective, const FitOptions& options) {
  FitReport report;
  report.solver = policy.name;
  if (!policy.handles_l1 && !objective.penalty().is_smooth()) {
    fail(report.solver, " cannot handle ", objective.penalty().l1 > 0 ? "an l1 penalty" : "bounds",
         "; use the default solver");
  }
  if (!policy.handles_team) refuse_team(options, report.solver);
  Monitor monitor(report, common_progress(options), options.record_objective);
  report.status = policy.run(monitor);
  report.passes = objective.passes();
  write_message(report);
  if (options.class_weights.balanced || !options.class_weights.by_label.empty())
    report.message.append(" ").append(class_weights_warning);
  return report;
}

}  // namespace xlogistic::detail
