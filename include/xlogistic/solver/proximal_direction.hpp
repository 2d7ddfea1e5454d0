#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "xlogistic/objective/aliasing.hpp"
#include "xlogistic/objective/working_set.hpp"
#include "xlogistic/solver/column_descent.hpp"
#include "xlogistic/solver/gram_descent.hpp"
#include "xlogistic/solver/verdict.hpp"

namespace xlogistic::detail {

/// The way to the minimum of (quadratic model of the loss) + penalty, over a working set.
/// It keeps its Hessian for as long as that serves, also from one strength of a path to the next.
class ProximalDirection {
 public:
  explicit ProximalDirection(Conditioned& objective)
      : objective_(objective),
        costs_(objective),
        curvature_(objective),
        set_(objective),
        is_slot_(objective.size()),
        needs_exact_(objective.can_separate()) {}

  Forecast find(const Point& point, Vector& direction) {
    set_.choose(point);
    if (still_serves(point)) {
      learn_from_last_step(point);
    } else {
      rebuild(point);
    }
    // A rough model is not worth solving finely.
    const double share = needs_exact_ ? 1e-6 : gram_ ? TUNE("gshare", 0.01) : TUNE("cshare", 0.1);
    const SweepFalls falls =
        gram_ ? gram_->minimise(model_, share, point.value)
              : descend_by_columns(*columns_, coordinates_, model_, objective_.has_intercept(), share, point.value);
    direction.reuse(objective_.size());
    direction.set_to_zero();
    coordinates_.scatter(model_.changes().data(), direction);
    const std::size_t outputs = objective_.outputs();
    centre_across_outputs(&direction[objective_.columns() * outputs], outputs);
    last_intercepts_.assign(point.parameters.end() - outputs, point.parameters.end());
    const double gap = falls.total() + falls.left() + set_.left_out();
    // Steps for one penalty should shrink fast. If they do not, the matrix is to blame.
    const bool same_penalty = std::exchange(last_l1_, objective_.penalty().l1) == objective_.penalty().l1;
    slow_steps_ += same_penalty && age_ > 0 && gap > TUNE("slow", 0.25) * last_gap_ ? 1U : 0U;
    last_gap_ = gap;
    TRACE("F %.10f gap %.2e left_out %.2e age %zu needed %zu passes %zu\n", point.value, gap / point.value,
          set_.left_out() / point.value, age_, set_.needed().size(), objective_.passes());
    return {gap, needs_exact_ && gram_ && gram_->has_flat_slot()};
  }

 private:
  [[nodiscard]] bool still_serves(const Point& point) const {
    return gram_ && !needs_exact_ && !is_cheap_ && slow_steps_ < 2 && point.value > TUNE("lfall", 0.8) * built_value_ &&
           std::ranges::all_of(set_.needed(), [&](std::size_t p) { return is_slot_[p] != 0; });
  }

  void learn_from_last_step(const Point& point) {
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
    if (gram_ && TUNE("learn", 1)) gram_->learn(step, change);
  }

  void rebuild(const Point& point) {
    if (slow_steps_ >= 2) rows_per_slot_ *= 2;
    age_ = slow_steps_ = 0;
    built_value_ = point.value;
    curvature_.move_to(point);
    mark_slots(0);
    coordinates_ = set_.coordinates();
    mark_slots(1);
    gram_.reset();
    if (std::optional<std::size_t> sample = gram_sample()) {
      gram_.emplace(curvature_, coordinates_, HessianOptions{.sample = *sample, .seed = ++builds_});
      if (*sample > 0 && gram_->has_flat_slot()) gram_.emplace(curvature_, coordinates_, HessianOptions{});
    } else {
      if (!columns_) columns_.emplace(objective_);
      columns_->reset(curvature_, coordinates_);
    }
    model_.reset(objective_, coordinates_, point);
  }

  void mark_slots(std::uint8_t mark) {
    coordinates_.for_each_coefficient(
        [&](std::size_t /*slot*/, std::size_t /*column*/, std::size_t p) { is_slot_[p] = mark; });
  }

  /// The rows to form a matrix from (0 for all), or nothing if sweeping the columns would be cheaper.
  std::optional<std::size_t> gram_sample() {
    if (coordinates_.size() > largest_matrix) return {};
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
    is_cheap_ = price(all) < TUNE("lcheap", 0.5) * costs_.pass();
    const double affordable = TUNE("laff", 0.5) * costs_.pass() / price(all) * all;
    const double sample = needs_exact_ ? all : std::min(all, std::max(rows_per_slot_ * (slots + 50), affordable));
    const double sweeps = TUNE("sweeps", 30);
    const double by_columns = sweeps * (stored * (objective_.matrix().is_sparse() ? 1.2 : 0.3) +
                                        4 * rows * static_cast<double>(objective_.outputs()));
    if (!needs_exact_ && slots > 200 && price(sample) + sweeps * slots * slots * 0.2 > by_columns) return {};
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
  std::optional<ColumnHessian> columns_;
  /// The verdict on separation reads true Newton steps.
  bool needs_exact_;
  bool is_cheap_ = false;
  double rows_per_slot_ = TUNE("lrows", 10);
  std::vector<double> last_intercepts_;
  double built_value_ = 0;
  double last_gap_ = 0;
  double last_l1_ = 0;
  std::size_t age_ = 0;
  std::size_t slow_steps_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
