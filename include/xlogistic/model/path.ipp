#pragma once

#include "xlogistic/model/path.hpp"
#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/solver/driver/fit.hpp"
#include "xlogistic/solver/driver/path_follower.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void require_same(const PathOptions& options, const Team& team) {
  Settings settings;
  settings.number("l1_ratio", options.l1_ratio).list("strengths", options.strengths).number("count", options.count);
  settings.number("smallest_ratio", options.smallest_ratio).number("tolerance", options.tolerance);
  settings.model(options.at(1)).require_same(team);
}

XLOGISTIC_ENGINE void check(const PathOptions& options) {
  if (is_nan(options.l1_ratio) || options.l1_ratio < 0 || options.l1_ratio > 1)
    fail("l1_ratio must be from 0 to 1, but is ", options.l1_ratio);
  require_positive("tolerance", options.tolerance);
  for (const double strength : options.strengths) require_positive("each strength", strength);
  if (options.count == 0) fail("count must be at least 1");
  require_positive("smallest_ratio", options.smallest_ratio);
  if (options.smallest_ratio >= 1) fail("smallest_ratio must be below 1, but is ", options.smallest_ratio);
}

inline std::vector<double> geometric_grid(const PathFollower& follower, const Penalty& penalty,
                                          const PathOptions& options) {
  for (std::size_t j = 0; j < penalty.lower.size(); ++j) {
    if (!penalty.allows_zero(j))
      fail("the bounds of column ", j, " exclude 0, so no strength zeroes it; give the strengths");
  }
  // If no penalised column has any effect, every strength gives the same fit, and any grid will do.
  const double largest = follower.largest_strength() > 0 ? follower.largest_strength() : 1;
  std::vector<double> grid(options.count);
  const auto last = static_cast<double>(std::max<std::size_t>(options.count - 1, 1));
  for (std::size_t n = 0; n < grid.size(); ++n)
    grid[n] = largest * std::pow(options.smallest_ratio, static_cast<double>(n) / last);
  return grid;
}

XLOGISTIC_ENGINE FittedPath
follow_path(const Matrix& matrix, const Responses& responses, const PathOptions& options,
            const std::function<bool(std::size_t, const FitReport&, const RowTable&)>& look) {
  FittedPath path{responses.classes,
                  matrix.columns(),
                  responses.observations.outputs(),
                  {options.strengths.begin(), options.strengths.end()},
                  {}};
  // Conditioning only needs to know which columns are unpenalised, so any positive strength will do.
  const double any = path.strengths.empty() ? 1e-100 : *std::ranges::min_element(path.strengths);
  Conditioning conditioning(
      Objective(matrix, responses.observations, read_penalty(options.at(any), matrix.columns()), options.intercept));
  PathFollower follower(conditioning.objective(), options.l1_ratio,
                        {.tolerance = options.tolerance, .follows_path = true});
  if (path.strengths.empty()) path.strengths = geometric_grid(follower, conditioning.objective().penalty(), options);

  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < path.strengths.size(); ++i) order.emplace_back(path.strengths[i], i);
  std::sort(order.begin(), order.end(), std::greater{});
  std::vector<double> descending(order.size());
  std::ranges::transform(order, descending.begin(), [](const auto& entry) { return entry.first; });

  path.steps.assign(order.size(), {{}, {.status = Status::cancelled}});
  std::size_t done = 0;
  path.constant_columns = conditioning.constant_columns();
  path.aliased_columns = conditioning.objective().aliased_columns();
  FitReport explained;
  follower.follow(descending, [&](PathStep step, const RowTable& scores) {
    const std::size_t i = order[done++].second;
    conditioning.to_user(step.parameters);
    // Every strength has the same separating columns, so they are sought once.
    if (step.report.status == Status::separated && explained.status != Status::separated)
      explain_separation(conditioning, explained = step.report);
    step.report.separating_columns = explained.separating_columns;
    path.steps[i] = std::move(step);
    return look(i, path.steps[i].report, scores);
  });
  return path;
}

XLOGISTIC_ENGINE FittedPath follow_path(const Matrix& matrix, Responses responses, const PathOptions& path,
                                        const FitOptions& options) {
  if (options.class_weights.balanced) balance_classes(responses.observations);
  const ProgressCallback progress = common_progress(options);
  std::size_t done = 0;
  return follow_path(matrix, responses, path,
                     [&](std::size_t /*number*/, const FitReport& report, const RowTable& /*scores*/) {
                       return !progress || progress({++done, report.objective});
                     });
}

}  // namespace xlogistic::detail
