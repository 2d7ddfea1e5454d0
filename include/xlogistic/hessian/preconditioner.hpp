#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlogistic/hessian/diagonal_hessian.hpp"
#include "xlogistic/hessian/hessian_blocks.hpp"
#include "xlogistic/hessian/hessian_plan.hpp"
#include "xlogistic/hessian/refresh.hpp"

namespace xlogistic::detail {

/// An affordable approximation of the Hessian. It only shapes directions, so it costs no accuracy. It improves once the
/// iterations have cost more than a better one would.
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

  RefreshPolicy& policy() { return policy_; }

  /// Call once an iteration. Returns why it was formed again, if it was.
  RefreshPolicy::Reason refresh(const Point& point) {
    spent_ += costs_.pass();
    const RefreshPolicy::Reason reason = policy_.reason(point.value);
    if (RefreshPolicy::asks_for_better(reason)) {
      plan_.upgrade(spent_ / 2);
      plan_.enlarge_sample(2);
    }
    if (reason != RefreshPolicy::Reason::none) rebuild(point);
    return reason;
  }

  void rebuild(const Point& point) {
    curvature_.move_to(point);
    while (!is_diagonal() && !factor()) {
    }
    if (is_diagonal()) {
      blocks_ = {};
      diagonal_.rebuild(curvature_, point.value);
    }
    // Slow steps must have cost as much as a new matrix. Behind a diagonal all steps are slow, and a new one helps
    // little.
    const double least_patience = is_diagonal() ? 25 : 2;
    policy_.reset(point.value, std::max(least_patience, plan_.price() / costs_.pass()));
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

  /// Returns false if the matrix was singular and the plan has changed: first the precision is raised, then the sample
  /// is enlarged. If a direction is still left out, only the diagonal can cover them all.
  bool factor() {
    const HessianOptions options{static_cast<std::size_t>(plan_.sample()), in_single_precision_, ++builds_};
    blocks_ = {};  // This frees their memory first.
    blocks_ = plan_.kind() == Kind::coupled ? HessianBlocks::whole(curvature_, options)
                                            : HessianBlocks::by_output(curvature_, options);
    if (!blocks_.is_singular()) return true;
    if (in_single_precision_) {
      in_single_precision_ = false;
    } else if (!plan_.takes_all_rows()) {
      plan_.enlarge_sample(4);
    } else if (blocks_.drops_a_direction()) {
      plan_.fall_back();
    } else {
      return true;
    }
    return false;
  }

  Conditioned& objective_;
  Costs costs_;
  HessianPlan plan_;
  RefreshPolicy policy_;
  Curvature curvature_;
  DiagonalHessian diagonal_;
  HessianBlocks blocks_;
  /// Sparse Gram matrices are always summed in double.
  bool in_single_precision_ = !objective_.matrix().is_sparse();
  /// What the iterations have cost so far.
  double spent_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
