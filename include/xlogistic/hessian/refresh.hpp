#pragma once

#include <cstddef>
#include <utility>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// The one rule for when a Hessian that was formed at an earlier point, or from a sample, is formed again.
class RefreshPolicy {
 public:
  /// After `moved`, a new matrix like the old one will do. After the other two, it should be a better one.
  enum class Reason { none, moved, slow, contradicted };

  /// Call when the matrix has been formed. It may stay for `patience` slow steps.
  void reset(double value, double patience) {
    built_value_ = value;
    patience_ = patience;
    slow_steps_ = 0;
    age_ = 0;
    is_contradicted_ = false;
  }

  /// Call each iteration, with its predicted decrease.
  void note_decrease(double decrease) {
    // A good matrix leaves less than this share of the gap at each step.
    constexpr double slow_rate = 0.25;
    const double last = std::exchange(last_decrease_, decrease);
    if (age_++ > 0 && decrease > slow_rate * last) ++slow_steps_;
  }

  /// The next predicted decrease is for another penalty, and says nothing about the matrix.
  void note_new_penalty() { last_decrease_ = overflowed; }

  /// A step has shown the matrix to be far from right.
  void contradict() { is_contradicted_ = true; }

  static bool asks_for_better(Reason reason) { return reason == Reason::slow || reason == Reason::contradicted; }

  [[nodiscard]] Reason reason(double value) const {
    // Curvature changes with the scores, so the matrix is out of date once the objective is below this share of its
    // value when the matrix was formed.
    constexpr double moved_far = 0.7;
    if (is_contradicted_) return Reason::contradicted;
    if (slow_steps_ >= patience_) return Reason::slow;
    return value < moved_far * built_value_ ? Reason::moved : Reason::none;
  }

 private:
  double built_value_ = overflowed;
  double last_decrease_ = overflowed;
  double patience_ = 1;
  double slow_steps_ = 0;
  std::size_t age_ = 0;
  bool is_contradicted_ = false;
};

}  // namespace xlogistic::detail
