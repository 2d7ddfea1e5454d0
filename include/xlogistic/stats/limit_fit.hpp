#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/separation/class_ranges.hpp"
#include "xlogistic/separation/escapes.hpp"
#include "xlogistic/stats/likelihood.hpp"
#include "xlogistic/stats/summary.hpp"

namespace xlogistic::detail {

/// Where the likelihood of separated data leads (Albert and Anderson, "On the existence of maximum likelihood estimates
/// in logistic regression models", 1984). Some margins go to infinity. The others overlap and make an ordinary fit,
/// which determines some contrasts of the parameters and leaves the rest infinite or undetermined.
///
/// The margins that a single column sends to infinity are set aside first. Newton's method then sets aside each margin
/// that it saturates, until it converges, which proves that the remaining margins overlap. An escape must leave those
/// unchanged, so only the few directions that do are searched to decide which saturated margins are truly infinite.
class LimitFit {
 public:
  /// `start` is where a solver stopped, which saves most of the steps. It may be empty.
  explicit LimitFit(const Conditioned& whole, const Vector& start = {})
      : overlap_(whole), objective_(overlap_.objective()), likelihood_(objective_, false) {
    ClassRanges(whole).for_each_infinite_margin([&](std::size_t i, std::size_t k) { overlap_.set_aside({i, k}); });
    const std::size_t certain = overlap_.aside().size();
    hold_flat_directions();
    Likelihood::State state = starting_state(start);
    iterate(state, overlap_proved, true);
    if (objective_.ranks().any(overlap_.aside().size() > certain)) {
      // Margins that come back may have drifted far to the wrong side while nothing held them.
      state = restore_finite_margins(certain) ? starting_state(start) : starting_state(state.point.parameters);
    }
    has_converged_ = iterate(state, settled, false);
    is_separated_ = objective_.ranks().any(!overlap_.aside().empty());
    // A direction that rounding has left with no curvature determines nothing either.
    for (Vector& direction : state.curvature.flat_directions()) flat_.push_back(std::move(direction));
    escapes_.emplace(objective_, std::exchange(flat_, {}), overlap_.aside());
    best_.emplace(std::move(state));
  }

  [[nodiscard]] bool is_separated() const { return is_separated_; }
  [[nodiscard]] bool has_converged() const { return has_converged_; }
  /// With the separated margins at infinity.
  [[nodiscard]] const Likelihood& likelihood() const { return likelihood_; }
  [[nodiscard]] const Likelihood::State& best() const { return best_.value(); }

  /// What becomes of contrast·parameters. If the fit did not converge, nothing is known to be finite.
  [[nodiscard]] Estimate fate(const Vector& contrast) const {
    if (!has_converged_) return Estimate::undetermined;
    const auto [up, down] = escapes_.value().ways(contrast);
    if (up == down) return up ? Estimate::undetermined : Estimate::finite;
    return up ? Estimate::plus_infinity : Estimate::minus_infinity;
  }

 private:
  /// Each Newton step along an escape raises some margin by about 1, so a far smaller step shows that none is left.
  static constexpr double overlap_proved = 1e-2;
  /// A step that moves margins by δ leaves an error of δ², so after this one only rounding is left.
  static constexpr double settled = 1e-6;
  /// An escape needs about a dozen steps to saturate, and one escape may uncover another.
  static constexpr std::size_t most_steps = 200;

  /// Newton's method. Returns whether it got to a step that moved no remaining margin by more than `tolerance`.
  bool iterate(Likelihood::State& state, double tolerance, bool sets_aside) {
    const Plan plan{
        .tolerance = objective_rounding, .iterations = most_steps, .gap = overflowed, .largest_move = tolerance};
    Unwatched side;
    return likelihood_.minimise(state, plan, {.overlap = sets_aside ? &overlap_ : nullptr}, side.monitor) ==
           Status::converged;
  }

  /// Far from the data there is no curvature to go by, so a start that is worse than 0 is not taken.
  [[nodiscard]] Likelihood::State starting_state(const Vector& start) {
    const Vector zeros(objective_.size());
    return likelihood_.at(!start.empty() && objective_.value(start) < objective_.value(zeros) ? start : zeros);
  }

  /// Brings back the margins after the first `certain` that no escape raises. Returns whether there were any.
  bool restore_finite_margins(std::size_t certain) {
    const std::vector<Margin> suspects(overlap_.aside().begin() + static_cast<std::ptrdiff_t>(certain),
                                       overlap_.aside().end());
    hold_flat_directions();
    const std::vector<Margin> infinite = Escapes(objective_, flat_, suspects).infinite_margins();
    if (!objective_.ranks().any(infinite.size() < suspects.size())) return false;
    overlap_.restore_after(certain);
    for (const Margin margin : infinite) overlap_.set_aside(margin);
    hold_flat_directions();
    return true;
  }

  /// Finds the steps that change no remaining margin, and keeps Newton's method from taking them. Which those are
  /// depends on X alone, so they are found with even weights, where no small curvature can pass for none.
  void hold_flat_directions() {
    flat_.clear();
    likelihood_.hold({});
    const std::size_t aside = objective_.ranks().total(overlap_.aside().size());
    if (aside == 0) return;
    const Observations even = overlap_.evenly_weighted();
    Conditioned objective = with_observations(objective_, even);
    Point origin{Vector(objective.size()), {}, RowTable(objective.outputs(), objective.own_rows())};
    // A sum of n terms can be off by n units of rounding. The cap is the curvature of one row in a billion.
    constexpr double most_noise = 1e-9;
    const double rows = even.total - static_cast<double>(aside) / static_cast<double>(objective.family().classes() - 1);
    const double noise = std::min(Cholesky::rounding + rows * std::numeric_limits<double>::epsilon(), most_noise);
    const Information information(objective, origin, {}, noise);
    flat_ = information.flat_directions();
    likelihood_.hold(information.flat_indices());
  }

  Overlap overlap_;
  Conditioned& objective_;
  Likelihood likelihood_;
  Directions flat_;
  bool is_separated_ = false;
  bool has_converged_ = false;
  std::optional<Likelihood::State> best_;
  std::optional<Escapes> escapes_;
};

}  // namespace xlogistic::detail
