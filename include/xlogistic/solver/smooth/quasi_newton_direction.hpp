#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/hessian/preconditioner.hpp"
#include "xlogistic/solver/proximal/class_shift.hpp"
#include "xlogistic/solver/smooth/history.hpp"
#include "xlogistic/solver/smooth/orthant.hpp"

namespace xlogistic::detail {

/// -H·∇F, where H is a scaled preconditioner corrected by the last few steps. With L1 or bounds, all of that happens
/// within the orthant where the objective is smooth.
class QuasiNewtonDirection {
 public:
  QuasiNewtonDirection(Conditioned& objective, std::size_t memory)
      : objective_(objective),
        execution_(objective.execution()),
        preconditioner_(objective),
        history_(objective.size(), memory, execution_) {
    if (!objective.penalty().is_smooth()) orthant_.emplace(objective);
  }

  /// Whether only a diagonal is behind the directions.
  [[nodiscard]] bool is_rough() const { return preconditioner_.is_diagonal(); }
  [[nodiscard]] const Preconditioner& preconditioner() const { return preconditioner_; }

  /// Returns the fall that the step promises. `previous` is where the last step, if any, began.
  double find(const Point& point, const Point& previous, Vector& direction) {
    if (orthant_) orthant_->move_to(point);
    const Vector& gradient = orthant_ ? orthant_->slopes() : point.gradient;
    if (step_ > 0) learn(previous, point, gradient);
    const Preconditioner::Refresh refresh = preconditioner_.refresh(point, was_misled_);
    is_fresh_ = refresh != Preconditioner::Refresh::kept;
    if (is_fresh_ && !is_rough()) {
      scale_ = 1;
      // Steps taken under other curvature would only spoil a new Hessian.
      if (refresh == Preconditioner::Refresh::moved) history_.clear();
    }
    const double promised = aim(gradient, direction);
    if (!orthant_) return promised;
    // Each retry holds more parameters. Past steps moved those, so they are no guide.
    for (int retries = 0; !orthant_->confine(direction) && retries < 20; ++retries) {
      history_.clear();
      aim(gradient, direction);
    }
    // Softmax is flat along a shift of all classes, so past steps say nothing of it. It is tried by itself.
    Vector shift(objective_.outputs() > 1 ? direction.size() : 0);
    const double shift_fall = shift_classes(objective_, point, shift);
    if (shift_fall > promised) direction = std::move(shift);
    slope_ = dot(execution_, gradient, direction);
    loss_slope_ = dot(execution_, point.gradient, direction);
    return std::max(promised, shift_fall);
  }

  [[nodiscard]] bool descends() const { return slope_ < 0; }

  /// Along the last direction, without the L1 term.
  [[nodiscard]] double loss_slope() const { return loss_slope_; }

  /// Says how many times the last direction was taken. Returns false if that was 0 and there is nothing to forget.
  bool took(double step) {
    step_ = step;
    was_misled_ = ++steps_ > 1 && step < 0.05;
    if (step > 0) return true;
    if (is_fresh_ && history_.empty()) return false;
    history_.clear();
    scale_ = 1;
    return true;
  }

 private:
  /// Returns the fall that the direction promises.
  double aim(const Vector& gradient, Vector& direction) {
    if (orthant_) preconditioner_.restrict_to(orthant_->is_free());
    history_.direction(
        gradient, [&](Vector& v) { preconditioner_.solve(v, scale_); }, direction);
    slope_ = loss_slope_ = dot(execution_, gradient, direction);
    return -slope_ / 2;
  }

  void learn(const Point& from, const Point& to, const Vector& gradient) {
    if (orthant_) {
      history_.add_within(from, to, orthant_->is_free(), gradient);
    } else {
      history_.add(from, to, step_ * slope_);
    }
    if (history_.empty()) {
      scale_ = std::min(10 * scale_, 1.0);  // the step was too short to show any curvature
      return;
    }
    // The best step along that line says how far off the scale was, and unlike the usual yᵀHy it costs nothing.
    const double best_step = -step_ * step_ * slope_ / history_.newest_curvature();
    scale_ *= steps_ == 1 ? best_step : std::sqrt(std::clamp(best_step, 0.01, 100.0));
  }

  const Conditioned& objective_;
  Execution execution_;
  Preconditioner preconditioner_;
  History history_;
  std::optional<Orthant> orthant_;
  double scale_ = 1;
  double slope_ = 0;
  double loss_slope_ = 0;
  double step_ = 0;
  std::size_t steps_ = 0;
  bool was_misled_ = false;
  bool is_fresh_ = false;
};

}  // namespace xlogistic::detail
