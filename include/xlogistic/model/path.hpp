#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/model/logistic_regression.hpp"
#include "xlogistic/solver/proximal/path_follower.hpp"

namespace xlogistic {

/// A strength λ means l1 = λ·l1_ratio and l2 = λ·(1 - l1_ratio), as in glmnet.
struct PathOptions {
  double l1_ratio = 1;
  /// Positive, in any order. Empty takes `count` of them, geometrically from the smallest that zeroes every penalised
  /// coefficient down to `smallest_ratio` times that.
  Values strengths{};
  std::size_t count = 100;
  double smallest_ratio = 0.01;
  // As in ModelOptions.
  bool intercept = true;
  bool standardize = false;
  Values penalty_factors{};
  Values lower_bounds{};
  Values upper_bounds{};
  /// Each fit ends within this relative distance of its optimal objective.
  double tolerance = 1e-5;

  [[nodiscard]] ModelOptions at(double strength) const {
    return {strength * l1_ratio, strength * (1 - l1_ratio), intercept, standardize, penalty_factors, lower_bounds,
            upper_bounds};
  }
};

namespace detail {

/// A path's fits, in the user's units and the order of the strengths.
struct FittedPath {
  ClassIndex classes;
  std::size_t columns = 0;
  std::vector<double> strengths;
  std::vector<PathStep> steps;

  [[nodiscard]] const PathStep& step(std::size_t i) const {
    if (i >= steps.size()) fail("the path has ", steps.size(), " strengths, so there is no number ", i);
    return steps[i];
  }

  [[nodiscard]] Fitted fitted(std::size_t i) const {
    if (step(i).report.status == Status::cancelled) fail("the path was cancelled before strength number ", i);
    Fitted result{classes, columns, Vector((columns + 1) * outputs_for(classes.size()))};
    for (const auto& [index, value] : step(i).parameters) result.parameters[index] = value;
    return result;
  }
};

inline void require_same(const PathOptions& options, const Team& team) {
  Settings settings;
  settings.number("l1_ratio", options.l1_ratio).list("strengths", options.strengths).number("count", options.count);
  settings.number("smallest_ratio", options.smallest_ratio).number("tolerance", options.tolerance);
  settings.model(options.at(1)).require_same(team);
}

inline void check(const PathOptions& options) {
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
  const double largest = follower.largest_strength();
  if (!(largest > 0)) fail("no penalised column has any effect, so there is no largest strength; give the strengths");
  std::vector<double> grid(options.count);
  const auto last = static_cast<double>(std::max<std::size_t>(options.count - 1, 1));
  for (std::size_t n = 0; n < grid.size(); ++n)
    grid[n] = largest * std::pow(options.smallest_ratio, static_cast<double>(n) / last);
  return grid;
}

/// Calls look(number of the strength, its report, its scores) after each fit; false cancels the rest.
inline FittedPath follow_path(const Matrix& matrix, const Responses& responses, const PathOptions& options,
                              const std::function<bool(std::size_t, const FitReport&, const RowTable&)>& look) {
  FittedPath path{responses.classes, matrix.columns(), {options.strengths.begin(), options.strengths.end()}, {}};
  // Only which columns the penalty spares matters before the first fit, and that any positive strength tells.
  const double any = path.strengths.empty() ? 1e-100 : *std::ranges::min_element(path.strengths);
  Conditioning conditioning(
      Objective(matrix, responses.observations, read_penalty(options.at(any), matrix.columns()), options.intercept));
  PathFollower follower(conditioning.objective(), options.l1_ratio, options.tolerance);
  if (path.strengths.empty()) path.strengths = geometric_grid(follower, conditioning.objective().penalty(), options);

  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < path.strengths.size(); ++i) order.emplace_back(path.strengths[i], i);
  std::sort(order.begin(), order.end(), std::greater{});
  std::vector<double> descending(order.size());
  std::ranges::transform(order, descending.begin(), [](const auto& entry) { return entry.first; });

  path.steps.assign(order.size(), {{}, {.status = Status::cancelled}});
  std::size_t done = 0;
  follower.follow(descending, [&](PathStep step, const RowTable& scores) {
    const std::size_t i = order[done++].second;
    conditioning.to_user(step.parameters);
    write_message(step.report);
    path.steps[i] = std::move(step);
    return look(i, path.steps[i].report, scores);
  });
  return path;
}

/// On all rows, with the progress callback called after each strength.
inline FittedPath follow_path(const Matrix& matrix, Responses responses, const PathOptions& path,
                              const FitOptions& options) {
  if (options.class_weights.balanced) balance_classes(responses.observations);
  const ProgressCallback progress = common_progress(options);
  std::size_t done = 0;
  return follow_path(matrix, responses, path,
                     [&](std::size_t /*number*/, const FitReport& report, const RowTable& /*scores*/) {
                       return !progress || progress({++done, report.objective});
                     });
}

}  // namespace detail

/// The models of a regularisation path. Only the coefficients that are not 0 are stored.
template <Real Scalar = double>
class Path {
 public:
  Path(PathOptions options, detail::FittedPath fitted) : options_(std::move(options)), fitted_(std::move(fitted)) {}

  [[nodiscard]] std::size_t size() const { return fitted_.strengths.size(); }
  [[nodiscard]] const std::vector<double>& strengths() const { return fitted_.strengths; }
  [[nodiscard]] const FitReport& report(std::size_t i) const { return fitted_.step(i).report; }

  [[nodiscard]] bool converged() const {
    return std::ranges::all_of(fitted_.steps, [](const detail::PathStep& step) { return step.report.converged(); });
  }

  /// The model for strengths()[i].
  [[nodiscard]] LogisticRegression<Scalar> model(std::size_t i) const {
    detail::Fitted fitted = fitted_.fitted(i);
    return {options_.at(fitted_.strengths[i]), std::move(fitted)};
  }

  /// How many coefficients, not counting intercepts, are not 0.
  [[nodiscard]] std::size_t nonzeros(std::size_t i) const {
    const std::size_t intercepts = fitted_.columns * detail::outputs_for(fitted_.classes.size());
    return static_cast<std::size_t>(
        std::ranges::count_if(fitted_.step(i).parameters, [&](const auto& entry) { return entry.first < intercepts; }));
  }

 private:
  PathOptions options_;
  detail::FittedPath fitted_;
};

/// Of `options`, the weights, class weights, offsets, progress callback, execution and team apply.
template <Real Scalar = double, Features X, Numbers Y>
Path<Scalar> fit_path(const X& x, const Y& y, const PathOptions& path = {}, const FitOptions& options = {}) {
  if (options.team != nullptr) detail::require_same(path, *options.team);
  detail::check(path);
  auto [matrix, responses] = detail::read_input(x, y, options);
  return {path, detail::follow_path(*matrix, std::move(responses), path, options)};
}

}  // namespace xlogistic
