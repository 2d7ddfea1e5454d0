#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>

#include "xlogistic/hessian/preconditioner.hpp"
#include "xlogistic/solver/driver/steps.hpp"
#include "xlogistic/solver/smooth/history.hpp"
#include "xlogistic/solver/smooth/orthant.hpp"

namespace xlogistic::detail {

/// L-BFGS (Liu and Nocedal, 1989): direction = -B⁻¹∇F, where B is a scaled preconditioner corrected by the last few
/// steps. Under L1 or bounds it works within the orthant where the objective is smooth (Andrew and Gao, 2007).
class QuasiNewtonSteps final : public Steps {
 public:
  QuasiNewtonSteps(Conditioned& objective, std::size_t memory)
      : Steps(objective),
        preconditioner_(objective),
        history_(objective.size(), memory > 0 ? memory : affordable_memory(objective), objective.execution()) {
    if (!objective.penalty().is_smooth()) orthant_.emplace(objective);
  }

  [[nodiscard]] std::string_view name() const override { return preconditioner_.description(); }

  Proposal propose(const Point& point, const Point& previous, double /*allowed_gap*/, Vector& direction) override {
    if (orthant_) orthant_->move_to(point);
    const Vector& gradient = orthant_ ? orthant_->slopes() : point.gradient;
    if (step_ > 0) learn(previous, point, gradient);
    const RefreshPolicy::Reason refreshed = preconditioner_.refresh(point);
    is_fresh_ = refreshed != RefreshPolicy::Reason::none;
    if (is_fresh_ && !preconditioner_.is_diagonal()) {
      scale_ = 1;
      // Steps that were taken under other curvature would only spoil a new Hessian.
      if (refreshed != RefreshPolicy::Reason::slow) history_.clear();
    }
    double decrease = aim(gradient, direction);
    preconditioner_.policy().note_decrease(decrease);
    if (!orthant_) return {decrease};

    // Each retry holds more parameters still. Past steps moved those, so they are no guide.
    decrease = std::max(decrease, orthant_->confine_or_shift(point, direction, [&](Vector& retried) {
      history_.clear();
      aim(gradient, retried);
    }));
    slope_ = dot(objective().execution(), gradient, direction);
    loss_slope_ = dot(objective().execution(), point.gradient, direction);
    return {decrease};
  }

  double search(const Point& from, const Vector& direction, const Proposal& /*proposal*/, Point& to) override {
    // A careful search costs a second pass, which only pays where it saves forming a Hessian.
    const double longest = orthant_ ? 1 : Objective::farthest_step;
    const LineSearch line_search =
        preconditioner_.is_diagonal() ? LineSearch::loose(longest) : LineSearch::careful(longest);
    step_ = slope_ < 0 ? line_search(objective(), from, direction, loss_slope_, to) : 0;
    ++steps_;
    return step_;
  }

  /// A diagonal's first step has no scale to go by, and so says nothing against it.
  void note_overshoot() override {
    if (steps_ > 1 || !preconditioner_.is_diagonal()) preconditioner_.policy().contradict();
  }

  bool start_afresh() override {
    if (is_fresh_ && history_.empty()) return false;
    preconditioner_.policy().contradict();
    history_.clear();
    scale_ = 1;
    return true;
  }

 private:
  /// A remembered step costs about as much as 16 values in each column of X. Under 8 are too few, and over 16 add
  /// little.
  static std::size_t affordable_memory(const Conditioned& objective) {
    return std::clamp<std::size_t>(objective.stored() / (objective.columns() + 1) / 16, 8, 16);
  }

  /// Returns the predicted decrease.
  double aim(const Vector& gradient, Vector& direction) {
    if (orthant_) preconditioner_.restrict_to(orthant_->is_free());
    history_.direction(
        gradient, [&](Vector& v) { preconditioner_.solve(v, scale_); }, direction);
    slope_ = loss_slope_ = dot(objective().execution(), gradient, direction);
    return -slope_ / 2;
  }

  void learn(const Point& from, const Point& to, const Vector& gradient) {
    if (orthant_) {
      history_.add_within(from, to, orthant_->is_free(), gradient);
    } else {
      history_.add(from, to, step_ * slope_);
    }
    // After the first step, the scale changes by at most this factor at a time.
    constexpr double largest_change = 10;
    if (history_.empty()) {
      scale_ = std::min(largest_change * scale_, 1.0);  // The step was too short to show any curvature.
      return;
    }
    // The best step along that line says how far off the scale was, and unlike the usual yᵀHy it costs nothing.
    const double best_step = -step_ * step_ * slope_ / history_.newest_curvature();
    scale_ *= steps_ == 1 ? best_step : std::clamp(std::sqrt(best_step), 1 / largest_change, largest_change);
    // A sampled Hessian is right on average. A tiny step only shows that its rows missed one direction, and must not
    // shrink the steps in all the others.
    if (!preconditioner_.is_diagonal()) scale_ = std::max(scale_, 1 / largest_change);
  }

  Preconditioner preconditioner_;
  History history_;
  std::optional<Orthant> orthant_;
  double scale_ = 1;
  /// Along the last direction, with and without the L1 term.
  double slope_ = 0;
  double loss_slope_ = 0;
  double step_ = 0;
  std::size_t steps_ = 0;
  bool is_fresh_ = false;
};

}  // namespace xlogistic::detail
