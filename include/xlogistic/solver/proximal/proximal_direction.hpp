#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "xlogistic/problem/aliasing.hpp"
#include "xlogistic/solver/driver/verdict.hpp"
#include "xlogistic/solver/proximal/class_shift.hpp"
#include "xlogistic/solver/proximal/gram_descent.hpp"
#include "xlogistic/solver/proximal/working_set.hpp"

namespace xlogistic::detail {

/// The way to the minimum of (quadratic model of the loss) + penalty, over a working set.
/// It keeps its Hessian for as long as that serves, also from one strength of a path to the next.
class ProximalDirection {
 public:
  /// It declines a working set whose matrix would cost more than `affordable` passes.
  ProximalDirection(Conditioned& objective, double affordable)
      : objective_(objective),
        costs_(objective),
        curvature_(objective),
        set_(objective),
        is_slot_(objective.size()),
        needs_exact_(objective.can_separate()),
        affordable_(affordable) {}

  Forecast find(const Point& point, Vector& direction) {
    // A dear matrix on a path should last longer.
    set_.choose(point, gram_ && price_ > 3 && objective_.rows() > 4 * coordinates_.size() ? 0.72 : 0.85);
    if (!still_serves(point) || !learn_from_last_step(point)) rebuild(point);
    if (!gram_) return {.is_declined = true};
    // A rough model is not worth solving finely.
    const double share = needs_exact_ ? 1e-6 : 0.01;
    SweepFalls falls = gram_->minimise(model_, share, point.value);
    const bool is_singular = needs_exact_ && gram_->has_flat_slot(model_);
    if (is_absurd(falls.total(), point.value)) {
      gram_->damp(damping(objective_, coordinates_, point));
      model_.reset(objective_, coordinates_, point);
      falls = gram_->minimise(model_, share, point.value);
      built_value_ = overflowed;  // so that the matrix is not used again
    }
    direction.reuse(objective_.size());
    direction.set_to_zero();
    coordinates_.scatter(model_.changes().data(), direction);
    const std::size_t outputs = objective_.outputs();
    centre_across_outputs(&direction[objective_.columns() * outputs], outputs);
    last_intercepts_.assign(point.parameters.end() - outputs, point.parameters.end());
    const double gap = falls.total() + falls.left() + set_.left_out() + shift_classes(objective_, point, direction);
    // Steps for one penalty should shrink fast. If they do not, the matrix is to blame.
    const bool same_penalty = std::exchange(last_l1_, objective_.penalty().l1) == objective_.penalty().l1;
    slow_steps_ += same_penalty && age_ > 0 && gap > 0.25 * last_gap_ ? 1U : 0U;
    last_gap_ = gap;
    Forecast forecast{gap, is_singular};
    if (!gram_->weak_step().empty()) {
      forecast.weak_step = Vector(objective_.size());
      coordinates_.scatter(gram_->weak_step().data(), forecast.weak_step);
      centre_across_outputs(&forecast.weak_step[objective_.columns() * outputs], outputs);
    }
    return forecast;
  }

  [[nodiscard]] bool has_declined() const { return !gram_; }
  /// Whether the last model's matrix was formed at an earlier point.
  [[nodiscard]] bool is_stale() const { return age_ > 0; }
  void stay_exact() { needs_exact_ = true; }
  /// Of the last working set's matrix.
  [[nodiscard]] double price_in_passes() const { return price_; }

  /// Returns whether the last working set's matrix would fit at all.
  bool afford_any_matrix() {
    affordable_ = overflowed;
    return coordinates_.size() <= largest_matrix;
  }

 private:
  [[nodiscard]] bool still_serves(const Point& point) const {
    return gram_ && !needs_exact_ && !is_cheap_ && slow_steps_ < 2 && point.value > 0.8 * built_value_ &&
           std::ranges::all_of(set_.needed(), [&](std::size_t p) { return is_slot_[p] != 0; });
  }

  /// Returns false if the step belied the matrix.
  bool learn_from_last_step(const Point& point) {
    ++age_;
    Vector change = model_.slopes;
    Vector step(coordinates_.size());
    coordinates_.for_each_coefficient([&](std::size_t slot, std::size_t /*column*/, std::size_t p) {
      step[slot] = point.parameters[p] - model_.unknowns[slot].start;
    });
    for (const Coordinates::Group& group : coordinates_.groups()) {
      const double intercept = point.parameters[objective_.columns() * objective_.outputs() + group.output];
      step[group.first] = intercept - last_intercepts_[group.output] +
                          dot(objective_.execution().simd, &step[group.first], &coordinates_.centres[group.first],
                              group.columns.size() + 1);
    }
    model_.reset(objective_, coordinates_, point);
    for (std::size_t slot = 0; slot < change.size(); ++slot) change[slot] = model_.slopes[slot] - change[slot];
    return gram_ && gram_->learn(step, change);
  }

  void rebuild(const Point& point) {
    if (slow_steps_ >= 2) rows_per_slot_ *= 2;
    age_ = slow_steps_ = 0;
    built_value_ = point.value;

    mark_slots(0);
    coordinates_ = set_.coordinates();
    mark_slots(1);
    gram_.reset();
    const std::size_t sample = plan_matrix();
    if (coordinates_.size() > largest_matrix || ((price_ > affordable_ || has_dear_steps()) && !needs_exact_)) return;
    curvature_.move_to(point);
    gram_.emplace(curvature_, coordinates_, HessianOptions{.sample = sample, .seed = ++builds_});
    model_.reset(objective_, coordinates_, point);
    if (sample == 0 || !gram_->has_flat_slot(model_)) return;
    gram_.emplace(curvature_, coordinates_, HessianOptions{});
    model_.reset(objective_, coordinates_, point);
  }

  /// Sparse rows can be so cheap to read that each step on the matrix would cost more than a whole run of L-BFGS.
  [[nodiscard]] bool has_dear_steps() const {
    constexpr double noticeable = 4.5e6;  // nanoseconds
    const auto slots = static_cast<double>(coordinates_.size());
    return objective_.matrix().is_sparse() && affordable_ != overflowed &&
           Costs::sweeps(slots) + Costs::factoring(slots) > std::max(15 * costs_.pass(), noticeable);
  }

  void mark_slots(std::uint8_t mark) {
    coordinates_.for_each_coefficient(
        [&](std::size_t /*slot*/, std::size_t /*column*/, std::size_t p) { is_slot_[p] = mark; });
  }

  /// Prices the matrix, and returns how many rows to form it from (0 for all).
  std::size_t plan_matrix() {
    double stored = 0;
    coordinates_.for_each_coefficient([&](std::size_t /*slot*/, std::size_t j, std::size_t /*parameter*/) {
      stored += static_cast<double>(objective_.statistics(j).stored);
    });
    const auto slots = static_cast<double>(coordinates_.size());
    const auto rows = static_cast<double>(objective_.rows());
    // An edge joins two outputs' columns.
    const double joined = std::min(1.0, 2 / static_cast<double>(objective_.outputs()));
    const auto price = [&](double count) {
      return 2 * costs_.edges() * costs_.gram(count / costs_.edges(), slots * joined, stored * joined);
    };
    const double all = rows * costs_.edges();
    // A fresh matrix is the safest. Only wide paths, with their many tiny steps, would feel its price.
    is_cheap_ =
        price(all) < (objective_.rows() > 2 * objective_.columns() ? costs_.pass() + 30'000 : 0.5 * costs_.pass());
    const double affordable = 0.5 * costs_.pass() / price(all) * all;
    const double sample = needs_exact_ ? all : std::min(all, std::max(rows_per_slot_ * (slots + 50), affordable));
    // With the sweeps over it. Small ones are always worth it, for their exactness.
    price_ = slots <= 200 ? 0 : (price(sample) + Costs::sweeps(slots)) / costs_.pass();
    if (coordinates_.size() > largest_matrix) price_ = overflowed / 100;
    return sample < all / 2 ? static_cast<std::size_t>(sample) : 0;
  }

  Conditioned& objective_;
  Costs costs_;
  Curvature curvature_;
  WorkingSet set_;
  Coordinates coordinates_;
  Array<std::uint8_t> is_slot_;
  QuadraticModel model_;
  std::optional<GramDescent> gram_;

  /// The verdict on separation reads true Newton steps.
  bool needs_exact_;
  double affordable_;
  double price_ = 0;
  bool is_cheap_ = false;
  double rows_per_slot_ = 10;
  std::vector<double> last_intercepts_;
  double built_value_ = 0;
  double last_gap_ = 0;
  double last_l1_ = 0;
  std::size_t age_ = 0;
  std::size_t slow_steps_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
