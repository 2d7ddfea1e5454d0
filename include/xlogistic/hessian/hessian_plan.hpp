#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/hessian/costs.hpp"

namespace xlogistic::detail {

/// Which approximation of the Hessian to form, from how many rows, and at what price.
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
    // A matrix saves at least this many iterations over the diagonal.
    constexpr double passes_saved = 12;
    upgrade(passes_saved * costs.pass());
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] double sample() const { return sample(kind_); }
  [[nodiscard]] double price() const { return price(kind_); }

  [[nodiscard]] bool takes_all_rows() const {
    return sample() >= rows_ * (kind_ == Kind::coupled ? costs_.edges() : 1);
  }

  void enlarge_sample(double factor) {
    rows_per_parameter_ = std::min(factor * rows_per_parameter_, first_rows_per_parameter * rows_ * costs_.edges());
  }
  void fall_back() { kind_ = Kind::diagonal; }

  /// Takes the best kind that `budget` pays for. Only the diagonal can be restricted to an orthant.
  void upgrade(double budget) {
    if (!is_smooth_) return;
    constexpr auto largest = static_cast<double>(largest_matrix);
    // The blocks together may take the memory of four of the largest matrices.
    const bool blocks_fit = outputs_ > 1 && outputs_ * width_ * width_ <= 4 * largest * largest;
    if (outputs_ * width_ <= largest && price(Kind::coupled) <= budget) {
      kind_ = Kind::coupled;
    } else if (kind_ == Kind::diagonal && blocks_fit && price(Kind::blocks) <= budget) {
      kind_ = Kind::blocks;
    }
  }

 private:
  static constexpr double first_rows_per_parameter = 4;

  /// The rows for one matrix: a few for each parameter, and at first as many as cost a tenth of a pass, if that is
  /// more.
  [[nodiscard]] double sample(Kind kind) const {
    const double matrices = kind == Kind::blocks ? outputs_ : 1;
    const double cheap = costs_.pass() / 10 / matrices / costs_.gram_row(width_);
    return rows_per_parameter_ *
           std::max(width_ * outputs_ / matrices + spare_sample, cheap / first_rows_per_parameter);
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
  double rows_per_parameter_ = first_rows_per_parameter;
};

}  // namespace xlogistic::detail
