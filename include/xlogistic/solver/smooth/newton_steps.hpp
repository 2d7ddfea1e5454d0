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
    const Proposal plain = by_cholesky(point, nullptr, direction);
    if (!is_absurd(plain.decrease, point.value) && !misses_a_slope(point, plain)) return plain;
    Proposal damped = by_cholesky(point, &point, direction);
    damped.is_singular = damped.is_singular || plain.is_singular;
    return damped;
  }

 private:
  /// Turns H⁻¹g into the direction, and returns its predicted decrease.
  double descend(const Vector& gradient, Vector& direction) const {
    for (double& value : direction) value = -value;
    return -dot(objective().execution(), gradient, direction) / 2;
  }

  Proposal by_cholesky(const Point& point, const Point* damped_at, Vector& direction) {
    FactoredHessian hessian(curvature_, Coordinates::all(objective()), {}, damped_at);
    direction = point.gradient;
    hessian.solve(direction);
    centre_across_outputs(direction, objective().outputs());
    Proposal proposal{descend(point.gradient, direction), true};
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
    // the preconditioner gives it. The solve allows for two columns that differ in one row of n, where μ is about 4/n.
    const double least_curvature = std::min(4 / static_cast<double>(objective().rows()), 1e-3);
    const auto enough = [&](double first) {
      // The solve gets tighter as the optimum nears, which keeps the convergence faster than linear.
      const double forced = first * std::clamp(first / point.value, 1e-8, 1e-2);
      return objective().can_separate() ? forced : std::min(first / 2, std::max(forced, least_curvature * allowed_gap));
    };
    preconditioner_->rebuild(point);
    if (orthant_) orthant_->move_to(point);
    const Vector& gradient = orthant_ ? orthant_->slopes() : point.gradient;
    Proposal proposal{.is_exact = true, .is_iterative = true};
    const auto aim = [&](Vector& out) {
      if (orthant_) preconditioner_->restrict_to(orthant_->is_free());
      const double residual =
          ConjugateGradients{[&](const Vector& v, Vector& product) { curvature_.times(v, product); },
                             [&](Vector& v) { preconditioner_->solve(v); }, enough}
              .solve(objective().execution(), gradient, out);
      proposal.decrease = descend(gradient, out);
      return proposal.decrease + residual / (2 * least_curvature);
    };
    proposal.gap = aim(direction);
    if (!orthant_) return proposal;
    const double shift_gain = orthant_->confine_or_shift(point, direction, aim);
    proposal.decrease += shift_gain;
    proposal.gap += shift_gain;
    return proposal;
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
