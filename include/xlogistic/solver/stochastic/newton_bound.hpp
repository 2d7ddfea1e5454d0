#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/hessian/conjugate_gradients.hpp"
#include "xlogistic/hessian/curvature.hpp"
#include "xlogistic/hessian/flat_direction.hpp"
#include "xlogistic/problem/deviations.hpp"
#include "xlogistic/separation/margins.hpp"

namespace xlogistic::detail {

/// A lower bound on the optimum of a smooth objective, from passes over X alone. It serves the textbook solvers, whose
/// programs should not have to compile the default one.
///
/// Let d = H⁻¹g be the Newton step at some point, and let it change no row's scores by more than R < 1 against each
/// other. The probabilities after the linearised step are then positive and make the gradient 0, so they are a
/// feasible point of the dual problem, which gives
///
///     F*  ≥  F - gᵀd/(2·(1 - R))
///
/// Truncated Newton steps (Dembo and Steihaug, 1983) lead to a point at which that is tight.
class NewtonBound {
 public:
  explicit NewtonBound(const Objective& user)
      : objective_(user.matrix(), user.observations(), user.penalty(), user.has_intercept(),
                   column_statistics(user.matrix(), user.observations())),
        curvature_(objective_),
        diagonal_(column_deviations(user.matrix(), user.observations())) {
    for (const std::size_t j : objective_.movable_columns()) {
      const double spread = user.has_intercept() ? diagonal_[j] * diagonal_[j] : objective_.statistics(j).mean_square;
      diagonal_[j] = most_curvature * spread + user.penalty().ridge(j);
      weakest_ = std::min(weakest_, user.penalty().ridge(j) / diagonal_[j]);
    }
  }

  Conditioned& objective() { return objective_; }

  /// A bound that is within the relative `tolerance` of the optimum, or nothing if none is found.
  std::optional<double> find(Vector start, double tolerance) {
    // Far from an optimum, each step gains about 1 in the margins. If this many do not suffice, there is none nearby.
    constexpr std::size_t most_steps = 50;
    // With R at most this, the bound is at most twice the true gap.
    constexpr double small_change = 0.5;
    Point point = simplified(std::move(start));
    Point next;
    Vector step;
    for (std::size_t steps = 0; steps < most_steps && point.value != overflowed; ++steps) {
      const double allowed = tolerance * point.value;
      curvature_.move_to(point);
      solve_roughly(point, step);
      const bool is_exact = dot(execution(), point.gradient, step) <= allowed && solve_exactly(point, allowed, step);
      const double decrease = dot(execution(), point.gradient, step);
      move(point, 1, step, next);
      const Movement moved = movement(objective_, point, next);
      const double change = moved.largest_drop + moved.largest_rise;
      if (is_exact && decrease <= allowed && change <= small_change && next.value != overflowed)
        return point.value - decrease / (2 * (1 - change));
      if (!backtrack(point, step, next)) break;
      std::swap(point, next);
    }
    return {};
  }

 private:
  /// The gradient is known to about 1e-14, so a squared residual below this share of the objective is noise.
  static constexpr double rounding = 1e-28;

  [[nodiscard]] const Execution& execution() const { return objective_.execution(); }

  /// A point with the same probabilities and no larger penalty. Constant columns give their share of the scores to the
  /// intercept, and each column's coefficients sum to 0 over the classes. The steps keep both true.
  Point simplified(Vector parameters) {
    const std::size_t outputs = objective_.outputs();
    double* intercepts = parameters.end() - outputs;
    for (const std::size_t j : objective_.constant_columns()) {
      for (std::size_t k = 0; k < outputs; ++k)
        intercepts[k] += objective_.statistics(j).lowest * std::exchange(parameters[j * outputs + k], 0);
    }
    centre_across_outputs(parameters, outputs);
    Point point;
    point.parameters = std::move(parameters);
    objective_.evaluate(point);
    return point;
  }

  void move(const Point& from, double length, const Vector& step, Point& to) {
    objective_.take_step(from.parameters, -length, step, to.parameters);
    objective_.evaluate(to);
  }

  /// Halves the step that led to `to` until the objective is lower. Returns false if rounding prevents that.
  bool backtrack(const Point& from, const Vector& step, Point& to) {
    constexpr double shortest = 1e-10;
    for (double length = 0.5; to.value >= from.value && length > shortest; length /= 2) move(from, length, step, to);
    return to.value < from.value;
  }

  void solve_roughly(const Point& point, Vector& step) const {
    // A residual a hundred times smaller than the gradient, in squared units.
    constexpr double reduction = 1e-4;
    solve(point, step, [&](double first) { return std::max(reduction * first, rounding * point.value); });
  }

  /// A residual r can hide a gap of rᵀM⁻¹r/λ, where λ is the least eigenvalue of M⁻¹H. Returns whether that is small.
  bool solve_exactly(const Point& point, double allowed, Vector& step) const {
    // Columns that agree to 1e-11 count as aliased, so no real direction is weaker than its square.
    constexpr double aliased = 1e-22;
    constexpr double negligible = 0.01;
    // The intercept has no ridge, and its curvature is of the order of the objective.
    const double least_eigenvalue = std::max(std::min(weakest_, point.value), aliased);
    const double target = std::max(negligible * allowed * least_eigenvalue, rounding * point.value);
    return solve(point, step, [target](double /*first*/) { return target; }) <= target;
  }

  double solve(const Point& point, Vector& step, Borrowed<double, double> enough) const {
    const auto times = [this](const Vector& v, Vector& out) { curvature_.times(v, out); };
    const auto precondition = [this](Vector& v) { divide_by_diagonal(v); };
    return ConjugateGradients{times, precondition, enough}.solve(execution(), point.gradient, step);
  }

  /// Replaces v by M⁻¹v, where M is diagonal for the centred columns.
  void divide_by_diagonal(Vector& v) const {
    const std::size_t outputs = objective_.outputs();
    for (std::size_t k = 0; k < outputs; ++k) {
      double& intercept = v[objective_.columns() * outputs + k];
      double shift = 0;
      for (const std::size_t j : objective_.movable_columns()) {
        const double centre = objective_.has_intercept() ? objective_.statistics(j).mean : 0;
        v[j * outputs + k] = (v[j * outputs + k] - centre * intercept) / diagonal_[j];
        shift += centre * v[j * outputs + k];
      }
      intercept = intercept / most_curvature - shift;
    }
    centre_across_outputs(v, outputs);
  }

  Conditioned objective_;
  Curvature curvature_;
  /// The diagonal of M, for each column.
  Vector diagonal_;
  /// The least share of that which the ridge guarantees.
  double weakest_ = 1;
};

}  // namespace xlogistic::detail
