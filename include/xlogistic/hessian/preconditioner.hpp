#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/hessian/diagonal_hessian.hpp"
#include "xlogistic/hessian/hessian_blocks.hpp"
#include "xlogistic/hessian/hessian_plan.hpp"

namespace xlogistic::detail {

/// An affordable stand-in for the Hessian. It only shapes directions; gradients stay exact, so it costs no accuracy.
/// It improves once the iterations have cost more than a better one would.
class Preconditioner {
 public:
  explicit Preconditioner(Conditioned& objective)
      : objective_(objective),
        costs_(objective),
        plan_(objective, costs_, objective.movable_columns().size()),
        curvature_(objective),
        diagonal_(objective) {}

  [[nodiscard]] bool is_diagonal() const { return plan_.kind() == Kind::diagonal; }

  [[nodiscard]] std::string_view description() const {
    if (plan_.kind() == Kind::blocks) return "L-BFGS with a sampled Hessian for each class";
    return is_diagonal() ? "L-BFGS with a diagonal Hessian" : "L-BFGS with a sampled Hessian";
  }

  /// Whether it may not see all directions.
  [[nodiscard]] bool is_partial() const { return plan_.kind() != Kind::coupled || has_misled_ || blocks_.is_weak(); }

  /// How many of Newton's steps the iterations so far, and `extra` nanoseconds, would have paid for.
  [[nodiscard]] double newton_steps_paid(double extra = 0) const { return plan_.newton_steps(spent_ + extra); }

  /// Kept as it was, or rebuilt because the iterations are slow or because the point has moved far.
  enum class Refresh { kept, aged, moved };

  /// Call once an iteration.
  Refresh refresh(const Point& point, bool was_misled) {
    has_misled_ = has_misled_ || was_misled;
    ++age_;
    ++iterations_;
    spent_ += costs_.pass();
    // Curvature changes with the scores, whose mean square change is about the objective's relative fall.
    const bool has_moved = point.value < (is_diagonal() ? 0.5 : 0.7) * built_value_;
    const double spent = static_cast<double>(age_) * costs_.pass();
    const bool is_old = age_ >= (is_diagonal() ? 25 : 6) && spent > plan_.price();
    if (iterations_ > 1 && !has_moved && !is_old && !was_misled) return Refresh::kept;
    if (is_old) {
      plan_.upgrade(static_cast<double>(iterations_) * costs_.pass() / 2);
      if (plan_.price() < spent) plan_.enlarge_sample(2);
    }
    rebuild(point);
    return has_moved || was_misled ? Refresh::moved : Refresh::aged;
  }

  void rebuild(const Point& point) {
    age_ = 0;
    built_value_ = point.value;
    curvature_.move_to(point);
    while (!is_diagonal()) {
      if (factor()) return;
      // Singular: blame the precision first, then the sample. If it is still blind, only the diagonal sees all ways.
      if (rough_ && !objective_.matrix().is_sparse()) {
        rough_ = false;
      } else if (!plan_.takes_all_rows()) {
        plan_.enlarge_sample(4);
      } else if (blocks_.is_blind()) {
        plan_.fall_back();
      } else {
        return;
      }
    }
    blocks_ = {};
    diagonal_.rebuild(curvature_, point.value);
  }

  void restrict_to(const Array<std::uint8_t>& is_free) { diagonal_.restrict_to(is_free); }

  /// Replaces v by scale·M⁻¹v.
  void solve(Vector& v, double scale = 1) {
    if (is_diagonal()) {
      diagonal_.solve(v, scale);
      return;
    }
    blocks_.solve(v);
    centre_across_outputs(v, objective_.outputs());
    for (double& value : v) value *= scale;
  }

 private:
  using Kind = HessianPlan::Kind;

  /// Returns whether every factor is regular.
  bool factor() {
    const HessianOptions options{static_cast<std::size_t>(plan_.sample()), rough_, ++builds_};
    blocks_ = {};  // frees their memory first
    blocks_ = plan_.kind() == Kind::coupled ? HessianBlocks::whole(curvature_, options)
                                            : HessianBlocks::by_output(curvature_, options);
    spent_ += plan_.price();
    return !blocks_.is_singular();
  }

  Conditioned& objective_;
  Costs costs_;
  HessianPlan plan_;
  Curvature curvature_;
  DiagonalHessian diagonal_;
  HessianBlocks blocks_;
  bool rough_ = true;
  bool has_misled_ = false;
  double spent_ = 0;
  double built_value_ = 0;
  std::size_t age_ = 0;
  std::size_t iterations_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
