#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/model/logistic_regression.hpp"
#include "xlogistic/solver/path_step.hpp"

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
  std::size_t outputs = 0;
  std::vector<double> strengths;
  std::vector<PathStep> steps;
  /// The same at every strength. Sparse data can have millions, so they are kept once.
  std::vector<std::size_t> constant_columns{};
  std::vector<std::size_t> aliased_columns{};

  [[nodiscard]] const PathStep& step(std::size_t i) const {
    if (i >= steps.size()) fail("the path has ", steps.size(), " strengths, so there is no number ", i);
    return steps[i];
  }

  [[nodiscard]] Fitted fitted(std::size_t i) const {
    if (step(i).report.status == Status::cancelled) fail("the path was cancelled before strength number ", i);
    Fitted result{classes, columns, Vector((columns + 1) * outputs)};
    for (const auto& [index, value] : step(i).parameters) result.parameters[index] = value;
    return result;
  }
};

void require_same(const PathOptions& options, const Team& team);

void check(const PathOptions& options);

/// Calls look(number of the strength, its report, its scores) after each fit; false cancels the rest.
FittedPath follow_path(const Matrix& matrix, const Responses& responses, const PathOptions& options,
                       const std::function<bool(std::size_t, const FitReport&, const RowTable&)>& look);

/// On all rows, with the progress callback called after each strength.
FittedPath follow_path(const Matrix& matrix, Responses responses, const PathOptions& path, const FitOptions& options);

}  // namespace detail

/// The models of a regularisation path. Only the coefficients that are not 0 are stored.
template <Real Scalar = double>
class Path {
 public:
  Path(PathOptions options, detail::FittedPath fitted) : options_(std::move(options)), fitted_(std::move(fitted)) {}

  [[nodiscard]] std::size_t size() const { return fitted_.strengths.size(); }
  [[nodiscard]] const std::vector<double>& strengths() const { return fitted_.strengths; }

  [[nodiscard]] FitReport report(std::size_t i) const {
    FitReport result = fitted_.step(i).report;
    result.constant_columns = fitted_.constant_columns;
    result.aliased_columns = fitted_.aliased_columns;
    detail::write_message(result);
    return result;
  }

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
    const std::size_t intercepts = fitted_.columns * fitted_.outputs;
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

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/path.ipp"
#endif
