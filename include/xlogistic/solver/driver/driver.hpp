#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "xlogistic/separation/monitor.hpp"
#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/driver/plan.hpp"
#include "xlogistic/solver/driver/proof.hpp"
#include "xlogistic/solver/driver/steps.hpp"

namespace xlogistic::detail {

/// The one loop of every Newton-type fit. It owns the iteration budget, the hand-overs between methods and the verdict.
///
/// A fit has converged when a duality gap says so, or when a step with the true curvature predicts too little and
/// hardly moves any margin. A method that is unaffordable, slow or stuck, or whose result cannot be proved, hands over:
///
///     proximal Newton  →  L-BFGS  →  Newton with the exact Hessian  →  Newton by conjugate gradients
///
/// Methods that run epochs have no direction to search along, and keep their own loops: see dual/ and stochastic/.
class Driver {
 public:
  Driver(Conditioned& objective, const Plan& plan)
      : objective_(objective), plan_(plan), proof_(objective, plan.follows_path) {}

  /// With exact steps of the caller's, for a variant of the objective that is known to have a finite optimum.
  Driver(Conditioned& objective, const Plan& plan, Steps& steps) : Driver(objective, plan) { given_steps_ = &steps; }

  /// Improves an evaluated point. It may run again after the strengths of the penalty change, and keeps its matrices.
  Status run(Point& point, Monitor& monitor);

  /// How far above the optimum the last run can have ended, if it converged.
  [[nodiscard]] double gap() const { return gap_; }

  /// On a path, a last Newton step that is too small to need checking is left untaken, which saves a pass. Else null.
  [[nodiscard]] const Vector* untaken_step() const { return has_untaken_step_ ? &direction_ : nullptr; }

 private:
  enum class Trouble { unaffordable, slow, stuck, unproved };

  [[nodiscard]] Steps& steps() const { return given_steps_ != nullptr ? *given_steps_ : *steps_; }
  [[nodiscard]] bool can_separate() const { return given_steps_ == nullptr && objective_.can_separate(); }
  [[nodiscard]] Method first_method() const;
  void begin();
  void switch_to(Method method, double affordable_passes);
  void hand_over(Trouble trouble);

  // Each of these returns a status if the fit ends there.
  std::optional<Status> iterate(Point& point, const Proposal& proposal, Monitor& monitor);
  std::optional<Status> take_step(Point& point, const Proposal& proposal, Monitor& monitor);
  std::optional<Status> judge_exact_step(Point& point, const Proposal& proposal, double step);

  /// What a model that is not exact can show. Empty if the method should go on.
  std::optional<Proof::Outcome> examine(const Point& point, const Proposal& proposal);
  [[nodiscard]] bool is_slow(const Point& point) const;
  [[nodiscard]] bool can_leave_untaken(const Proposal& proposal) const;
  /// When no exact step helps.
  Status stuck(const Point& point, const Proposal& proposal, double tolerance);
  bool gains_along_weak_direction(Point& point, const Proposal& proposal);
  void leap_to_bound(Point& point);

  Conditioned& objective_;
  Plan plan_;
  Proof proof_;
  Steps* given_steps_ = nullptr;
  std::unique_ptr<Steps> steps_;
  Method method_ = Method::automatic;
  bool has_handed_over_ = false;
  /// Whether the exact Hessian has been asked for at any price.
  bool has_tried_any_matrix_ = false;
  std::optional<SeparationMonitor> separation_;
  Point previous_;
  Vector direction_;
  double allowed_gap_ = 0;
  double gap_ = 0;
  /// The first and the latest that the present method predicted.
  double first_decrease_ = 0;
  double last_decrease_ = overflowed;
  bool has_untaken_step_ = false;
  std::size_t iterations_ = 0;
  std::size_t method_iterations_ = 0;
  /// Exact steps that were already within the allowed gap.
  std::size_t close_steps_ = 0;
};

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/driver/driver.ipp"
#endif
