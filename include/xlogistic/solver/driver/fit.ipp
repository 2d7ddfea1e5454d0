#pragma once

#include <utility>
#include <vector>

#include "xlogistic/problem/column_pool.hpp"
#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/problem/merged_columns.hpp"
#include "xlogistic/problem/subsample.hpp"
#include "xlogistic/solver/driver/driver.hpp"
#include "xlogistic/solver/driver/fit.hpp"
#include "xlogistic/solver/driver/path_follower.hpp"
#include "xlogistic/solver/driver/separating_columns.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/solver/dual/dual_ascent.hpp"
#include "xlogistic/solver/smooth/history.hpp"

namespace xlogistic::detail {

/// With few rows, a very weak lasso lets in far more columns than can stay, and the working set's Hessian is singular.
/// A coarse path down to that strength keeps the set small.
inline void start_from_path(Conditioned& objective, Point& point, Monitor& monitor) {
  Penalty& penalty = objective.penalty();
  const double l1 = penalty.l1;
  const double l2 = penalty.l2;
  if (l1 == 0 || objective.can_separate() || !Costs(objective).is_short()) return;
  // Down to this share of the largest strength, a fit from 0 is faster.
  constexpr double very_weak = 5e-4;
  const double largest = largest_l1(objective, point);
  if (l1 >= very_weak * largest) return;

  constexpr double ratio = 0.6;
  constexpr double rough_tolerance = 1e-3;
  // Further down than this, the penalty is lost in rounding and each fit would repeat the last.
  const double weakest = std::max(l1, objective_rounding * largest);
  const double l1_ratio = l1 / (l1 + l2);
  if (l1_ratio < objective_rounding) return;
  std::vector<double> strengths;
  for (double stage = ratio * largest; ratio * stage > weakest; stage *= ratio) strengths.push_back(stage / l1_ratio);
  PathStep last;
  PathFollower(objective, l1_ratio, {.tolerance = rough_tolerance, .is_rough = true, .follows_path = true})
      .follow(strengths, [&](PathStep step, const RowTable& /*scores*/) {
        last = std::move(step);
        return last.report.converged();
      });
  penalty.l1 = l1;
  penalty.l2 = l2;
  Vector parameters(objective.size());
  for (const auto& [index, value] : last.parameters) parameters[index] = value;
  point = starting_point(objective, std::move(parameters));
  monitor.report().route.emplace_back("start from a path");
}

inline Status drive(const Plan& plan, Conditioned& objective, Vector& parameters, Monitor& monitor) {
  const bool is_cold = is_zero(parameters);
  Point point = starting_point(objective, std::move(parameters));
  if (is_cold && plan.method != Method::lbfgs) start_from_path(objective, point, monitor);
  monitor.start(point.value);
  const Status status = Driver(objective, plan).run(point, monitor);
  monitor.finish(point.value);
  parameters = std::move(point.parameters);
  return status;
}

/// From no starting values, the default fit first looks for a smaller problem that saves time.
inline Status reduce_and_drive(const Plan& plan, Conditioned& objective, Vector& parameters, Monitor& monitor) {
  const bool may_reduce = plan.method == Method::automatic && is_zero(parameters);
  if (may_reduce && MergedColumns::pays(objective)) {
    monitor.report().route.emplace_back("merged columns");
    MergedColumns merged(objective);
    Vector fewer(merged.objective().size());
    const Status status = drive(plan, merged.objective(), fewer, monitor);
    merged.expand(fewer, parameters);
    objective.count_passes(merged.objective().passes());
    return status;
  }
  if (may_reduce && Subsample::pays(objective)) {
    monitor.report().route.emplace_back("start from a sample");
    Subsample part(objective);
    Unwatched side;
    drive({.tolerance = part.useful_tolerance(), .is_rough = true}, part.objective(), parameters, side.monitor);
  }
  return drive(plan, objective, parameters, monitor);
}

XLOGISTIC_ENGINE FitReport fit_quietly(const Plan& plan, Conditioned& objective, Vector parameters) {
  if (parameters.empty()) parameters = Vector(objective.size());
  Unwatched side;
  fit_conditioned(plan, objective, parameters, side.monitor);
  return side.report;
}

XLOGISTIC_ENGINE std::vector<std::size_t> settle_separation(Conditioned& objective) {
  if (!objective.can_separate()) return {};
  std::vector<std::size_t> suspects;
  for (const std::size_t j : objective.movable_columns()) {
    if (objective.penalty().lets_grow(j)) suspects.push_back(j);
  }
  if (suspects.size() == objective.movable_columns().size()) return {};
  ColumnPool pool(objective, suspects);
  pool.objective().penalty().l1 = 0;
  FitReport report = fit_quietly({}, pool.objective());
  if (report.converged()) objective.rule_out_separation();
  if (report.status != Status::separated) return {};
  objective.confirm_separation();
  for (std::size_t& column : report.separating_columns) column = suspects[column];
  return report.separating_columns;
}

XLOGISTIC_ENGINE Status fit_conditioned(const Plan& plan, Conditioned& objective, Vector& parameters,
                                        Monitor& monitor) {
  const std::vector<std::size_t> separating = settle_separation(objective);
  monitor.report().status = reduce_and_drive(plan, objective, parameters, monitor);
  note_separation(separating, monitor.report());
  return monitor.report().status;
}

XLOGISTIC_ENGINE void explain_separation(const Conditioning& conditioning, FitReport& report) {
  if (report.status != Status::separated) return;
  report.separating_columns = fewest_separating_columns(conditioning, report.separating_columns);
  const Conditioned& objective = conditioning.objective();
  const std::vector<std::size_t>& columns = objective.movable_columns();
  report.suggests_firth = objective.outputs() == 1 && columns.size() < largest_matrix &&
                          std::ranges::all_of(columns, [&](std::size_t j) { return objective.penalty().is_free(j); });
}

XLOGISTIC_ENGINE Status fit(const Plan& plan, Objective& objective, Vector& parameters, Monitor& monitor) {
  require_positive("tolerance", plan.tolerance);
  if (plan.memory > History::largest) fail("memory must be at most ", History::largest, ", but is ", plan.memory);
  // The dual goes first, because conditioning a wide X would take as long as its whole fit.
  if (plan.method == Method::automatic) {
    if (const auto status = DualAscent(objective, plan.tolerance).run(parameters, monitor)) return *status;
  }
  Conditioning conditioning(objective);
  conditioning.to_internal(parameters);
  fit_conditioned(plan, conditioning.objective(), parameters, monitor);
  explain_separation(conditioning, monitor.report());
  conditioning.to_user(parameters);
  objective.count_passes(conditioning.objective().passes());
  monitor.report().constant_columns = conditioning.constant_columns();
  monitor.report().aliased_columns = conditioning.objective().aliased_columns();
  return monitor.report().status;
}

}  // namespace xlogistic::detail
