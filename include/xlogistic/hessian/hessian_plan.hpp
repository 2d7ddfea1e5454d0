#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/hessian/costs.hpp"

namespace xlogistic::detail {

/// Which stand-in for the Hessian to form, from how many rows, and at what price.
/// It starts as the best kind that a few passes would pay for.
class HessianPlan {
 public:
  enum class Kind { diagonal, blocks, coupled };

  /// `columns` is how many can move.
  HessianPlan(const Objective& objective, const Costs& costs, std::size_t columns)
      : costs_(costs),
        rows_(static_cast<double>(objective.rows())),
        width_(static_cast<double>(columns + 1)),
        outputs_(static_cast<double>(objective.outputs())),
        is_smooth_(objective.penalty().is_smooth()) {
    upgrade(12 * costs.pass());
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double sample() const { return sample(kind_); }
  [[nodiscard]] double price() const { return price(kind_); }
  [[nodiscard]] bool takes_all_rows() const {
    return sample() >= rows_ * (kind_ == Kind::coupled ? costs_.edges() : 1);
  }

  void enlarge_sample(double factor) { rows_per_parameter_ *= factor; }
  void fall_back() { kind_ = Kind::diagonal; }

  void upgrade(double budget) {
    if (!is_smooth_) return;  // only the diagonal can follow an orthant

    constexpr auto largest = static_cast<double>(largest_matrix);
    if (outputs_ * width_ <= largest && price(Kind::coupled) <= budget) {
      kind_ = Kind::coupled;
    } else if (!getenv("NO_BLOCKS") && kind_ == Kind::diagonal && outputs_ > 1 &&
               outputs_ * width_ * width_ <= 4 * largest * largest && price(Kind::blocks) <= budget) {
      kind_ = Kind::blocks;
    }
  }

 private:
  /// Rows for one matrix: a few for each index, and more where they cost little beside a pass.
  [[nodiscard]] double sample(Kind kind) const {
    const double matrices = kind == Kind::blocks ? outputs_ : 1;
    const double per_row = costs_.gram_row(width_);
    const double cheap = 0.1 * costs_.pass() / matrices / per_row;
    return rows_per_parameter_ * std::max(width_ * outputs_ / matrices + spare_sample, cheap / 4);
  }

  [[nodiscard]] double price(Kind kind) const {
    if (kind == Kind::diagonal) return costs_.pass();
    if (kind == Kind::coupled) return costs_.coupled_hessian(sample(kind), width_);
    return outputs_ * (costs_.gram(std::min(sample(kind), rows_), width_) + Costs::factoring(width_));
  }

  Costs costs_;
  double rows_;
  double width_;
  double outputs_;
  bool is_smooth_;
  Kind kind_ = Kind::diagonal;
  double rows_per_parameter_ = 4;
};

}  // namespace xlogistic::detail
