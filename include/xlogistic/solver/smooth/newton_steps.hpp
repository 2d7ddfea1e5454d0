#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include "xlogistic/hessian/conjugate_gradients.hpp"
#include "xlogistic/hessian/preconditioner.hpp"
#include "xlogistic/solver/driver/accuracy.hpp"
#include "xlogistic/solver/driver/steps.hpp"
#include "xlogistic/solver/smooth/orthant.hpp"

namespace xlogistic::detail {

/// Solves H·direction = -∇F with the exact Hessian: by Cholesky where the matrix fits, and otherwise by conjugate
/// gradients (Dembo and Steihaug, 1983). Under L1 or bounds it always takes the latter, within an orthant.
class NewtonSteps final : public Steps {
 public:
  explicit NewtonSteps(Conditioned& objective) : Steps(objective), curvature_(objective) {
    if (!objective.penalty().is_smooth()) orthant_.emplace(objective);
    if (orthant_ || (objective.movable_columns().size() + 1) * objective.outputs() > largest_matrix)
      preconditioner_.emplace(objective);
  }

  [[nodiscard]] std::string_view name() const override {
    return preconditioner_ ? "Newton with conjugate gradients" : "Newton";
  }

  Proposal propose(const Point& point, const Point& /*previous*/, double allowed_gap, Vector& direction) override {
    curvature_.move_to(point);
    if (preconditioner_) return by_conjugate_gradients(point, allowed_gap, direction);
    Proposal plain = by_cholesky(point, nullptr, direction);
    if (!is_absurd(plain.decrease, point.value) && !misses_a_slope(point, plain)) return plain;
    Proposal damped = by_cholesky(point, &point, direction);
    damped.is_singular = damped.is_singular || plain.is_singular;
    return damped;
  }

 private:
  [[nodiscard]] double predicted_decrease(const Vector& gradient, const Vector& direction) const {
    return -dot(objective().execution(), gradient, direction) / 2;
  }

  Proposal by_cholesky(const Point& point, const Point* damped_at, Vector& direction) {
    FactoredHessian hessian(curvature_, Coordinates::all(objective()), {}, damped_at);
    direction = point.gradient;
    hessian.solve(direction);
    centre_across_outputs(direction, objective().outputs());
    for (double& value : direction) value = -value;
    Proposal proposal{predicted_decrease(point.gradient, direction), true};
    proposal.is_singular = hessian.is_singular();
    // What stands in for curvature that was lost in rounding may be far too much, and the decrease as far too small.
    constexpr double caution = 100;
    proposal.gap = (proposal.is_singular && !objective().can_separate() ? caution : 1) * proposal.decrease;
    if (proposal.is_singular) proposal.weak_direction = hessian.weak_direction(point.gradient);
    centre_across_outputs(proposal.weak_direction, objective().outputs());
    return proposal;
  }

  Proposal by_conjugate_gradients(const Point& point, double allowed_gap, Vector& direction) {
    // A residual of size r hides a decrease of r/(2μ), if it lies along a direction that has μ times the curvature that
    // the preconditioner gives it.
    const double least_curvature = flattest_direction(point);
    const auto enough = [&](double first) {
      // The solve gets tighter as the optimum nears, which keeps the convergence faster than linear.
      constexpr double tightest_forcing = 1e-8;
      constexpr double loosest_forcing = 1e-2;
      const double forced = first * std::clamp(first / point.value, tightest_forcing, loosest_forcing);
      return objective().can_separate() ? forced : std::min(first / 2, std::max(forced, least_curvature * allowed_gap));
    };
    preconditioner_->rebuild(point);
    if (orthant_) orthant_->move_to(point);
    const Vector& gradient = orthant_ ? orthant_->slopes() : point.gradient;
    double residual = 0;
    const auto aim = [&](Vector& out) {
      if (orthant_) preconditioner_->restrict_to(orthant_->is_free());
      residual = ConjugateGradients{[&](const Vector& v, Vector& product) { curvature_.times(v, product); },
                                    [&](Vector& v) { preconditioner_->solve(v); }, enough}
                     .solve(objective().execution(), gradient, out);
      for (double& value : out) value = -value;
    };
    aim(direction);
    Proposal proposal{predicted_decrease(gradient, direction), true};
    proposal.is_iterative = true;
    proposal.gap = proposal.decrease + residual / (2 * least_curvature);
    if (!orthant_) return proposal;
    if (proposal.gap <= allowed_gap) proposal.gap += residual_of_held(point, direction) / (2 * least_curvature);
    const double shift_gain = orthant_->confine_or_shift(point, direction, aim);
    proposal.decrease += shift_gain;
    proposal.gap += shift_gain;
    return proposal;
  }

  /// The least curvature that a solve allows for, relative to that of single columns. Two columns that differ in one
  /// row of n have about 4/n. A still flatter direction can only matter if the penalty lets coefficients move far along
  /// it, and then has the penalty's own curvature. The L1 term keeps w within F/l1, as a ridge of l1²/F would.
  [[nodiscard]] double flattest_direction(const Point& point) const {
    constexpr double on_few_rows = 1e-3;
    constexpr double near_rounding = 1e-12;
    double flattest = std::min(4 / static_cast<double>(objective().rows()), on_few_rows);
    // Without a penalty, the last solves go on to rounding anyway.
    if (objective().can_separate()) return flattest;
    const Penalty& penalty = objective().penalty();
    for (const std::size_t j : objective().movable_columns()) {
      const double of_penalty = penalty.ridge(j) + penalty.lasso(j) * penalty.lasso(j) / point.value;
      const double of_loss = objective().spread(j) / 4;
      if (of_penalty < flattest * of_loss) flattest = std::max(of_penalty / of_loss, near_rounding);
    }
    return flattest;
  }

  /// The step changes the gradients of the coefficients that it holds at 0 or on a bound, and may make them want to
  /// move. That is a residual too.
  [[nodiscard]] double residual_of_held(const Point& point, const Vector& direction) const {
    Vector gradient;
    curvature_.times(direction, gradient);
    add_scaled(objective().execution(), point.gradient, 1, gradient, gradient.data());
    double residual = 0;
    scan_optimality(objective(), objective().movable_columns(), point.parameters, gradient,
                    [&](std::size_t j, std::size_t p, OneSidedSlopes slopes) {
                      if (orthant_->is_free()[p] != 0) return;
                      const double curvature = point.value * objective().spread(j) + objective().penalty().ridge(j);
                      residual += slopes.violation() * slopes.violation() / (curvature + tiny);
                    });
    return residual;
  }

  /// A direction without curvature may still slope, as under large offsets. No row's curvature exceeds 1/4, so each
  /// single parameter guarantees some decrease. If the best of those beats Newton's, then Newton has missed it.
  [[nodiscard]] bool misses_a_slope(const Point& point, const Proposal& proposal) const {
    for (std::size_t p = 0; proposal.is_singular && p < point.gradient.size(); ++p) {
      const std::size_t j = p / objective().outputs();
      const double square = j < objective().columns() ? objective().statistics(j).mean_square : 1;
      const double curvature = std::max(square / 4 + objective().penalty().ridge(j), tiny);
      const double guaranteed = point.gradient[p] * point.gradient[p] / curvature / 2;
      if (guaranteed > 2 * proposal.decrease + slope_rounding * point.value) return true;
    }
    return false;
  }

  Curvature curvature_;
  std::optional<Preconditioner> preconditioner_;
  std::optional<Orthant> orthant_;
};

}  // namespace xlogistic::detail
