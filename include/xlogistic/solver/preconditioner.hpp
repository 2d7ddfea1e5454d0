#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/objective/aliasing.hpp"
#include "xlogistic/objective/costs.hpp"
#include "xlogistic/objective/diagonal_hessian.hpp"
#include "xlogistic/objective/hessian_blocks.hpp"

namespace xlogistic::detail {

/// An affordable stand-in for the Hessian. It only shapes directions; gradients stay exact, so it costs no accuracy.
/// It starts as the best kind that a few passes would pay for, and improves once the iterations have cost more.
class Preconditioner {
 public:
  explicit Preconditioner(Conditioned& objective)
      : objective_(objective), costs_(objective), curvature_(objective), diagonal_(objective) {
    upgrade(12 * costs_.pass());
  }

  [[nodiscard]] bool is_diagonal() const { return kind_ == Kind::diagonal; }

  [[nodiscard]] std::string_view description() const {
    if (kind_ == Kind::blocks) return "L-BFGS with a sampled Hessian for each class";
    return is_diagonal() ? "L-BFGS with a diagonal Hessian" : "L-BFGS with a sampled Hessian";
  }

  /// Whether it may not see all directions.
  [[nodiscard]] bool is_partial() const { return kind_ != Kind::coupled || has_misled_ || blocks_.is_weak(); }

  /// How many of Newton's steps the iterations so far, and `extra` nanoseconds, would have paid for.
  [[nodiscard]] double newton_steps_paid(double extra = 0) const {
    if (!objective_.penalty().is_smooth() || outputs() * width() > largest_matrix) return 0;
    return (spent_ + extra) / (costs_.exact_hessian(width()) + costs_.pass());
  }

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
    const bool is_old = age_ >= (is_diagonal() ? 25 : 6) && spent > price(kind_);
    if (iterations_ > 1 && !has_moved && !is_old && !was_misled) return Refresh::kept;
    if (is_old) {
      upgrade(static_cast<double>(iterations_) * costs_.pass() / 2);
      if (price(kind_) < spent) rows_per_slot_ *= 2;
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
      } else if (sample(kind_) <
                 static_cast<double>(objective_.rows()) * (kind_ == Kind::coupled ? costs_.edges() : 1)) {
        rows_per_slot_ *= 4;
      } else if (blocks_.is_blind()) {
        kind_ = Kind::diagonal;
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
  enum class Kind { diagonal, blocks, coupled };

  [[nodiscard]] double width() const { return static_cast<double>(objective_.movable_columns().size() + 1); }
  [[nodiscard]] double outputs() const { return static_cast<double>(objective_.outputs()); }

  /// Rows for one matrix: a few for each slot, and more where they cost little beside a pass.
  [[nodiscard]] double sample(Kind kind) const {
    const double matrices = kind == Kind::blocks ? outputs() : 1;
    const double per_row = costs_.gram(1, width()) - costs_.gram(0, width());
    const double cheap = 0.1 * costs_.pass() / matrices / per_row;
    return rows_per_slot_ * std::max(width() * outputs() / matrices + 50, cheap / 4);
  }

  [[nodiscard]] double price(Kind kind) const {
    if (kind == Kind::diagonal) return costs_.pass();
    if (kind == Kind::coupled) return costs_.coupled_hessian(sample(kind), width());
    const double rows = std::min(sample(kind), static_cast<double>(objective_.rows()));
    return outputs() * (costs_.gram(rows, width()) + Costs::factoring(width()));
  }

  void upgrade(double budget) {
    if (!objective_.penalty().is_smooth()) return;  // only the diagonal can follow an orthant

    constexpr auto largest = static_cast<double>(largest_matrix);
    if (outputs() * width() <= largest && price(Kind::coupled) <= budget) {
      kind_ = Kind::coupled;
    } else if (is_diagonal() && outputs() > 1 && outputs() * width() * width() <= 4 * largest * largest &&
               price(Kind::blocks) <= budget) {
      kind_ = Kind::blocks;
    }
  }

  /// Returns whether every factor is regular.
  bool factor() {
    const HessianOptions options{static_cast<std::size_t>(sample(kind_)), rough_, ++builds_};
    blocks_ = {};  // frees their memory first
    blocks_ = kind_ == Kind::coupled ? HessianBlocks::whole(curvature_, options)
                                     : HessianBlocks::by_output(curvature_, options);
    spent_ += price(kind_);
    return !blocks_.is_singular();
  }

  Conditioned& objective_;
  Costs costs_;
  Curvature curvature_;
  Kind kind_ = Kind::diagonal;
  DiagonalHessian diagonal_;
  HessianBlocks blocks_;
  double rows_per_slot_ = 4;
  bool rough_ = true;
  bool has_misled_ = false;
  double spent_ = 0;
  double built_value_ = 0;
  std::size_t age_ = 0;
  std::size_t iterations_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
