#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/hessian/refresh.hpp"
#include "xlogistic/problem/class_shift.hpp"
#include "xlogistic/solver/driver/accuracy.hpp"
#include "xlogistic/solver/driver/steps.hpp"
#include "xlogistic/solver/proximal/gram_descent.hpp"
#include "xlogistic/solver/proximal/working_set.hpp"

namespace xlogistic::detail {

/// Proximal Newton (Lee, Sun and Saunders, 2014): the step goes to the minimum of a quadratic model of the loss plus
/// the penalty, over a working set. The Hessian is kept while it serves, also from one strength of a path to the next.
class ProximalSteps final : public Steps {
 public:
  /// It declines a working set whose matrix would cost more than `affordable_passes`.
  ProximalSteps(Conditioned& objective, double affordable_passes, bool stays_exact, bool follows_path)
      : Steps(objective),
        costs_(objective),
        curvature_(objective),
        set_(objective),
        is_modelled_(objective.size()),
        stays_exact_(stays_exact),
        follows_path_(follows_path),
        affordable_passes_(affordable_passes) {}

  [[nodiscard]] std::string_view name() const override {
    return stays_exact_ ? "proximal Newton with the exact Hessian" : "proximal Newton";
  }

  Proposal propose(const Point& point, const Point& /*previous*/, double allowed_gap, Vector& direction) override {
    if (std::exchange(last_l1_, objective().penalty().l1) != objective().penalty().l1) refresh_.note_new_penalty();
    set_.choose(point, spare_share());
    const bool is_kept = still_serves(point) && learn_from_last_step(point);
    if (!is_kept) rebuild(point);
    if (!gram_) return {.is_declined = true};

    Proposal proposal{.is_exact = !is_kept && sample_ == 0};
    // The share of the model's decrease that may be left. An approximate model is only worth solving as finely as it
    // can be trusted, which is further over the short steps of a path.
    const double share = stays_exact_ ? 1e-6 : follows_path_ ? 1e-3 : 1e-2;
    SweepProgress progress = gram_->minimise(model_, share, point.value);
    proposal.is_singular = stays_exact_ && gram_->has_flat_index(model_);
    if (is_absurd(progress.total(), point.value)) {
      gram_->damp(damping(objective(), coordinates_, point));
      model_.reset(objective(), coordinates_, point);
      progress = gram_->minimise(model_, share, point.value);
      refresh_.contradict();
    }
    write_step(model_.changes(), direction);
    last_intercepts_.assign(point.parameters.end() - objective().outputs(), point.parameters.end());
    proposal.decrease =
        progress.total() + progress.left() + set_.left_out() + shift_classes(objective(), point, direction);
    refresh_.note_decrease(proposal.decrease);
    if (!gram_->weak_direction().empty()) write_step(gram_->weak_direction(), proposal.weak_direction);
    if (proposal.is_exact && !progress.is_cut_short() && proposal.decrease <= allowed_gap &&
        (proposal.decrease <= negligible_share * allowed_gap || proposal.decrease <= safe_gap(point)))
      proposal.gap = proposal.decrease;
    return proposal;
  }

  void note_overshoot() override { refresh_.contradict(); }

 private:
  void write_step(const Vector& in_coordinates, Vector& step) const {
    step.reuse(objective().size());
    step.set_to_zero();
    coordinates_.scatter(in_coordinates.data(), step);
    centre_across_outputs(step.end() - objective().outputs(), objective().outputs());
  }

  /// Up to this gap, every coefficient outside the model is sure to be 0 at the optimum.
  [[nodiscard]] double safe_gap(const Point& point) const {
    double safe = overflowed;
    scan_optimality(objective(), objective().movable_columns(), point.parameters, point.gradient,
                    [&](std::size_t j, std::size_t p, OneSidedSlopes slopes) {
                      if (is_modelled_[p] == 0) safe = std::min(safe, slopes.safe_gap(objective().spread(j)));
                    });
    return safe;
  }

  /// A matrix that costs several passes gets more spare columns, so that it lasts longer, unless rows are scarce.
  [[nodiscard]] double spare_share() const {
    constexpr double several_passes = 3;
    constexpr std::size_t ample_rows_per_parameter = 4;
    constexpr double usual_spare = 0.15;
    constexpr double ample_spare = 0.28;
    const bool has_ample_rows = objective().rows() > ample_rows_per_parameter * coordinates_.size();
    return gram_ && passes_ > several_passes && has_ample_rows ? ample_spare : usual_spare;
  }

  [[nodiscard]] bool still_serves(const Point& point) const {
    return gram_ && !stays_exact_ && !is_cheap_ && refresh_.reason(point.value) == RefreshPolicy::Reason::none &&
           std::ranges::all_of(set_.needed(), [&](std::size_t p) { return is_modelled_[p] != 0; });
  }

  /// Returns false if the step contradicted the matrix. The usual cause is a new active set, not too small a sample.
  bool learn_from_last_step(const Point& point) {
    Vector change = model_.slopes;
    Vector step(coordinates_.size());
    coordinates_.for_each_coefficient([&](std::size_t index, std::size_t /*column*/, std::size_t p) {
      step[index] = point.parameters[p] - model_.unknowns[index].start;
    });
    for (const Coordinates::Group& group : coordinates_.groups()) {
      const double intercept = point.parameters[objective().columns() * objective().outputs() + group.output];
      step[group.first] = intercept - last_intercepts_[group.output] +
                          dot(objective().execution().simd, &step[group.first], &coordinates_.centres[group.first],
                              group.columns.size() + 1);
    }
    model_.reset(objective(), coordinates_, point);
    for (std::size_t index = 0; index < change.size(); ++index) change[index] = model_.slopes[index] - change[index];
    return gram_ && gram_->learn(step, change);
  }

  void rebuild(const Point& point) {
    if (RefreshPolicy::asks_for_better(refresh_.reason(point.value))) rows_per_parameter_ *= 2;
    constexpr double slow_steps = 2;
    refresh_.reset(point.value, slow_steps);
    gram_.reset();
    mark_modelled(0);
    const std::vector<std::size_t> parameters = set_.with_spare();
    coordinates_ = Coordinates(objective(), parameters);
    mark_modelled(1);
    if (!plan_matrix(Costs::Shape::of(objective(), parameters))) return;

    curvature_.move_to(point);
    gram_.emplace(curvature_, coordinates_, HessianOptions{.sample = sample_, .seed = ++builds_});
    model_.reset(objective(), coordinates_, point);
    if (sample_ == 0 || !gram_->has_flat_index(model_)) return;
    // The sample has missed every row of some column.
    sample_ = 0;
    gram_.emplace(curvature_, coordinates_, HessianOptions{});
    model_.reset(objective(), coordinates_, point);
  }

  void mark_modelled(std::uint8_t mark) {
    coordinates_.for_each_coefficient(
        [&](std::size_t /*index*/, std::size_t /*column*/, std::size_t p) { is_modelled_[p] = mark; });
  }

  /// Chooses how many rows to form the matrix from. Returns whether it is affordable.
  bool plan_matrix(Costs::Shape shape) {
    if (shape.size > largest_matrix) return false;
    const auto rows = static_cast<double>(objective().rows());
    const double exact = costs_.hessian(shape, rows);
    // A new exact matrix needs no separate proof. That is worth a pass or 30 µs, and three passes on wide data.
    constexpr double unnoticed = 30'000;
    is_cheap_ =
        exact < (objective().rows() > 2 * objective().columns() ? costs_.pass() + unnoticed : 3 * costs_.pass());
    // A sample has some rows for each parameter, and at least as many as cost half a pass.
    const double all = rows * costs_.edges();
    const double wanted = std::max(rows_per_parameter_ * (shape.size + spare_sample), costs_.pass() / 2 / exact * all);
    sample_ = !stays_exact_ && wanted < all / 2 ? static_cast<std::size_t>(wanted) : 0;
    // A small matrix is always worth its price, for the accuracy of its steps.
    constexpr double small = 200;
    const double used = stays_exact_ ? rows : std::min(all, wanted) / costs_.edges();
    passes_ = shape.size <= small ? 0 : (costs_.hessian(shape, used) + Costs::sweeps(shape.size)) / costs_.pass();
    return affordable_passes_ == overflowed || (stays_exact_ && shape.size <= modest_matrix) ||
           (passes_ <= affordable_passes_ && !costs_.outweighs_passes(shape, follows_path_));
  }

  Costs costs_;
  Curvature curvature_;
  WorkingSet set_;
  RefreshPolicy refresh_;
  Coordinates coordinates_;
  Array<std::uint8_t> is_modelled_;
  QuadraticModel model_;
  std::optional<GramDescent> gram_;
  bool stays_exact_;
  bool follows_path_;
  double affordable_passes_;
  /// The price of the present matrix, and the rows that it was formed from, or 0 for all.
  double passes_ = 0;
  std::size_t sample_ = 0;
  bool is_cheap_ = false;
  /// A sample of m rows for each parameter leaves about 1/m of the gap at each step.
  double rows_per_parameter_ = follows_path_ ? 30 : 10;
  std::vector<double> last_intercepts_;
  double last_l1_ = 0;
  std::size_t builds_ = 0;
};

}  // namespace xlogistic::detail
