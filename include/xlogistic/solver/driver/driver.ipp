#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/solver/driver/accuracy.hpp"
#include "xlogistic/solver/driver/driver.hpp"
#include "xlogistic/solver/driver/weak_search.hpp"
#include "xlogistic/solver/proximal/proximal_steps.hpp"
#include "xlogistic/solver/smooth/newton_steps.hpp"
#include "xlogistic/solver/smooth/quasi_newton_steps.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Status Driver::run(Point& point, Monitor& monitor) {
  FitReport& report = monitor.report();
  separation_.emplace(objective_, report.separating_columns, can_separate());
  begin();
  for (std::size_t round = 1;; ++round) {
    allowed_gap_ = plan_.gap > 0 ? plan_.gap : allowed_gap(objective_, plan_.tolerance, point.value);
    const Proposal proposal = steps().propose(point, previous_, allowed_gap_, direction_);
    if (!proposal.is_declined) {
      if (method_ < Method::newton || !has_handed_over_) report.solver = steps().name();
      if (report.route.empty() || report.route.back() != steps().name()) report.route.push_back(steps().name());
    }
    const std::optional<Status> status = iterate(point, proposal, monitor);
    // The steps may be creeping along a weak direction, so it is searched every few rounds as well as at the end.
    constexpr std::size_t rounds_between_searches = 4;
    const bool is_due = status ? status == Status::converged && proposal.is_exact
                               : round % rounds_between_searches == 0 && !can_separate();
    if (is_due && iterations_ < plan_.iterations && gains_along_weak_direction(point, proposal)) {
      ++iterations_;
      if (!monitor.step(point.value)) return Status::cancelled;
      continue;
    }
    if (status) return separation_->recheck(point, *status);
  }
}

XLOGISTIC_ENGINE Method Driver::first_method() const {
  if (plan_.method != Method::automatic) return plan_.method;
  if (!objective_.penalty().is_smooth()) return Method::proximal_newton;
  return Costs(objective_).favours_newton(objective_.movable_columns().size()) ? Method::newton : Method::lbfgs;
}

XLOGISTIC_ENGINE void Driver::begin() {
  // Only proximal Newton's matrix is worth keeping from one strength to the next.
  if (given_steps_ == nullptr && (method_ != Method::proximal_newton || has_handed_over_))
    switch_to(first_method(), Costs(objective_).affordable_working_set(objective_.penalty(), plan_.follows_path));
  proof_.restart();
  has_handed_over_ = has_tried_any_matrix_ = has_untaken_step_ = false;
  iterations_ = method_iterations_ = close_steps_ = 0;
}

XLOGISTIC_ENGINE void Driver::switch_to(Method method, double affordable_passes) {
  steps_.reset();  // This frees the old method's memory first.
  method_ = method;
  method_iterations_ = 0;
  last_decrease_ = overflowed;
  const bool follows_fine_path = plan_.follows_path && !plan_.is_rough;
  if (method == Method::lbfgs) {
    steps_ = std::make_unique<QuasiNewtonSteps>(objective_, plan_.memory);
  } else if (method == Method::proximal_newton) {
    // The monitor of separation reads true Newton steps, whatever they cost.
    const bool is_exact = can_separate();
    steps_ = std::make_unique<ProximalSteps>(objective_, is_exact ? overflowed : affordable_passes, is_exact,
                                             follows_fine_path);
  } else if (method == Method::newton && !objective_.penalty().is_smooth()) {
    steps_ = std::make_unique<ProximalSteps>(objective_, affordable_passes, true, follows_fine_path);
  } else {
    steps_ = std::make_unique<NewtonSteps>(objective_);
  }
}

XLOGISTIC_ENGINE void Driver::hand_over(Trouble trouble) {
  has_handed_over_ = true;
  if (trouble == Trouble::unaffordable) {
    switch_to(method_ == Method::newton ? Method::conjugate_gradients : Method::lbfgs, 0);
  } else {
    // A point that only lacks its proof is not worth a matrix that costs more than conjugate gradients would.
    const bool is_nearly_done = trouble == Trouble::unproved && !can_separate();
    has_tried_any_matrix_ = !is_nearly_done;
    switch_to(Method::newton,
              is_nearly_done ? Costs(objective_).conjugate_gradient_passes(method_iterations_) : overflowed);
  }
}

XLOGISTIC_ENGINE std::optional<Status> Driver::iterate(Point& point, const Proposal& proposal, Monitor& monitor) {
  if (proposal.is_declined) {
    hand_over(Trouble::unaffordable);
    return {};
  }
  if (proposal.is_exact) {
    gap_ = proposal.gap;
    has_untaken_step_ = can_leave_untaken(proposal);
    if (has_untaken_step_) return Status::converged;
  } else if (const std::optional<Proof::Outcome> outcome = examine(point, proposal)) {
    if (outcome == Proof::Outcome::proved) {
      monitor.report().route.push_back(proof_.name());
      gap_ = proof_.gap();
      return Status::converged;
    }
    if (separation_->has_lone_separator()) return Status::separated;
    hand_over(Trouble::unproved);
    return {};
  }
  // Exact steps converge in tens of iterations if they converge at all, and each is expensive.
  constexpr std::size_t most_exact_steps = 1000;
  if (iterations_ == plan_.iterations || (proposal.is_exact && method_iterations_ >= most_exact_steps))
    return separation_->has_run_away(point, proposal.is_singular, proposal.decrease <= allowed_gap_)
               ? Status::separated
               : Status::iteration_limit;
  return take_step(point, proposal, monitor);
}

XLOGISTIC_ENGINE std::optional<Proof::Outcome> Driver::examine(const Point& point, const Proposal& proposal) {
  if (proposal.decrease < 0) return {};
  const double decrease = std::max(proposal.decrease, tiny);
  const double shrinkage = decrease / std::exchange(last_decrease_, decrease);
  if (method_iterations_ == 0) first_decrease_ = std::min(decrease, point.value);
  if (plan_.is_rough && proposal.decrease <= plan_.tolerance * point.value) return Proof::Outcome::proved;
  if (proposal.decrease > allowed_gap_) return {};
  if (can_separate()) {
    // Only exact steps can tell a flat optimum from separation, and they add the digits that statistics need. Cheap
    // steps first get well inside the allowed gap, and further while they converge quickly, so that one exact step is
    // enough.
    constexpr double quickly = 0.25;
    constexpr double well_inside = 0.01;
    constexpr double one_step_away = 1e-5;
    if (proposal.decrease > (shrinkage < quickly ? one_step_away : well_inside) * allowed_gap_) return {};
    return Proof::Outcome::out_of_reach;
  }
  // A new strength gets at least one step, or a fine path would repeat its solutions.
  if (iterations_ == 0 && plan_.follows_path && proposal.decrease > negligible_share * allowed_gap_) return {};
  return proof_.attempt(point, {first_decrease_, decrease, method_iterations_}, allowed_gap_);
}

XLOGISTIC_ENGINE std::optional<Status> Driver::take_step(Point& point, const Proposal& proposal, Monitor& monitor) {
  const double step = steps().search(point, direction_, proposal, previous_);
  const bool has_better_method = method_ == Method::conjugate_gradients ? !has_tried_any_matrix_ : !proposal.is_exact;
  if (step == 0) {
    if (!has_better_method) return stuck(point, proposal, plan_.tolerance);
    if (!steps().start_afresh()) hand_over(Trouble::stuck);
    return {};
  }
  std::swap(previous_, point);
  ++iterations_;
  ++method_iterations_;
  if (!monitor.step(point.value)) return Status::cancelled;
  if (steps().revise_objective(point)) return {};
  if (const std::optional<Status> status = separation_->check_point(point)) return status;
  // Rows that have moved far can halve a step a few times. Only rows that the model has missed cut it shorter than
  // this.
  constexpr double overshoot = 0.05;
  if (step < overshoot && !proposal.is_exact) {
    objective_.emphasise_moved_rows(previous_, point);
    steps().note_overshoot();
  }
  const std::optional<Status> status = proposal.is_exact ? judge_exact_step(point, proposal, step) : std::nullopt;
  if (has_better_method && (status == Status::stalled || (!status && is_slow(point)))) {
    if (separation_->has_lone_separator()) return Status::separated;
    hand_over(Trouble::slow);
    return {};
  }
  return status;
}

XLOGISTIC_ENGINE std::optional<Status> Driver::judge_exact_step(Point& point, const Proposal& proposal, double step) {
  // A step that the line search cut this short contradicts the model, so it proves little.
  constexpr double tiny_step = 1e-3;
  if (step < tiny_step) {
    // These are shares of the objective: what rounding can hide in a prediction, in a difference, and in a verdict.
    constexpr double lost_prediction = 1e-12;
    constexpr double lost_difference = 1e-14;
    constexpr double credible_gap = 1e-9;
    const bool still_gains = proposal.decrease > lost_prediction * std::abs(point.value) &&
                             previous_.value - point.value > lost_difference * std::abs(point.value);
    if (still_gains) return {};
    return stuck(point, proposal, std::min(plan_.tolerance, credible_gap));
  }
  const bool is_negligible = proposal.decrease <= negligible_share * allowed_gap_;
  // Only a whole step lands on exact zeros.
  if (step != 1 && objective_.penalty().l1 > 0 && !is_negligible) return {};
  const bool is_close = proposal.gap <= allowed_gap_;
  if (!is_close && !can_separate()) return {};

  const Movement moved = movement(objective_, previous_, point);
  const SeparationMonitor::Step seen{direction_,           moved, proposal.decrease, is_close, proposal.is_singular,
                                     proposal.is_iterative};
  if (const std::optional<Status> status = separation_->check_step(point, seen)) return status;
  // With no penalty the coefficients are wanted to six digits, unless rounding keeps the steps from getting that small.
  constexpr double six_digit_move = 1e-4;
  constexpr std::size_t patience = 30;
  const bool wants_digits = is_close && can_separate() && ++close_steps_ < patience;
  if (is_close && moved.largest_live <= (wants_digits ? six_digit_move : plan_.largest_move)) return Status::converged;
  if (separation_->heads_for_a_bound()) leap_to_bound(point);
  return {};
}

XLOGISTIC_ENGINE bool Driver::is_slow(const Point& point) const {
  // Conjugate gradients only finish a fit, which should take them a step or two.
  constexpr std::size_t finishing_steps = 3;
  if (method_ == Method::conjugate_gradients) return method_iterations_ >= finishing_steps;
  // L-BFGS is slow once it has cost as much as a whole fit by exact steps, of which there are seldom more than this.
  constexpr double exact_steps = 15;
  constexpr std::size_t iterations_between_checks = 50;
  if (method_ != Method::lbfgs || method_iterations_ % iterations_between_checks != 0) return false;
  std::vector<std::size_t> in_use;
  for (const auto& [parameter, value] : nonzero_entries(point.parameters)) {
    if (parameter < objective_.columns() * objective_.outputs()) in_use.push_back(parameter);
  }
  const double exact_step = Costs(objective_).factored_hessian_passes(Costs::Shape::of(objective_, in_use), 0);
  return static_cast<double>(method_iterations_) / exact_steps > exact_step + 1;
}

XLOGISTIC_ENGINE bool Driver::can_leave_untaken(const Proposal& proposal) const {
  if (!plan_.follows_path || can_separate() || proposal.gap > allowed_gap_) return false;
  if (iterations_ == 0 && proposal.decrease > negligible_share * allowed_gap_) return false;
  constexpr double small_move = 0.3;
  return largest_possible_move(objective_, direction_) <= small_move;
}

XLOGISTIC_ENGINE Status Driver::stuck(const Point& point, const Proposal& proposal, double tolerance) {
  const bool is_close = std::abs(proposal.decrease) <= tolerance * std::abs(point.value);
  if (separation_->has_run_away(point, proposal.is_singular, is_close)) return Status::separated;
  // A caller that sets the gap itself may ask for more than rounding allows, and then settles for the tolerance.
  const double gap = proposal.is_iterative ? proposal.gap : std::abs(proposal.decrease);
  return is_close && (gap <= allowed_gap_ || plan_.gap > 0) ? Status::converged : Status::stalled;
}

XLOGISTIC_ENGINE bool Driver::gains_along_weak_direction(Point& point, const Proposal& proposal) {
  // A gain of a hundredth of the tolerance, or of the allowed gap, is worth another round if it is clear of rounding.
  constexpr double clear_of_rounding = 1e-11;
  const double least =
      std::max(std::min(plan_.tolerance / 100 * point.value, allowed_gap_), clear_of_rounding * point.value);
  if (proposal.weak_direction.empty() ||
      !search_weak_direction(objective_, point, proposal.weak_direction, least, previous_))
    return false;
  std::swap(previous_, point);
  has_untaken_step_ = false;
  return true;
}

/// Follows the last direction as far as the bounds allow, unless that does harm.
XLOGISTIC_ENGINE void Driver::leap_to_bound(Point& point) {
  objective_.take_step(point.parameters, objective_.longest_step(point.parameters, direction_), direction_,
                       previous_.parameters);
  objective_.evaluate(previous_);
  if (previous_.value <= (1 + objective_rounding) * point.value) std::swap(previous_, point);
}

}  // namespace xlogistic::detail
