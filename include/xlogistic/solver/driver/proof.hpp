#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "xlogistic/hessian/costs.hpp"
#include "xlogistic/hessian/duality_gap.hpp"
#include "xlogistic/solver/proximal/working_set.hpp"

namespace xlogistic::detail {

/// Finds the cheapest duality gap that shows a fit to have converged.
///
/// A cheap bound is some multiple of the true gap, so the fit needs a few more iterations to get it down. When those
/// would cost more than a tighter bound, that is taken instead. From the cheapest up, the bounds are these. The ridge
/// alone bounds the columns where it is strong. A Hessian from a few rows bounds all columns. Then come Hessians from
/// more and more rows.
class Proof {
 public:
  enum class Outcome { proved, out_of_reach };

  /// How the iterations are going.
  struct Pace {
    double first_decrease;
    double decrease;
    std::size_t iterations;

    /// How many more iterations would shrink the gap by `factor`, at the mean rate so far. Before there is any rate,
    /// an iteration is taken to leave a tenth of the gap.
    [[nodiscard]] double iterations_for(double factor) const {
      const double gained = std::log(10 * std::max(first_decrease / decrease, 1.0));
      return std::log(std::max(factor, 1.0)) / gained * static_cast<double>(iterations + 1);
    }
  };

  Proof(Conditioned& objective, bool follows_path)
      : objective_(objective), costs_(objective), follows_path_(follows_path) {}

  /// Call when the penalty has changed.
  void restart() { passes_waited_ = 0; }

  /// For a point whose predicted decrease is within the allowed gap. Empty if more iterations are the cheapest way on.
  std::optional<Outcome> attempt(const Point& point, const Pace& pace, double allowed) {
    allowed_ = allowed;
    exact_passes_ = costs_.conjugate_gradient_passes(pace.iterations);
    if (!choice_) adopt(first_choice(point, pace));
    const auto is_worth_waiting = [&] {
      const double iterations = pace.iterations_for(looseness_ * pace.decrease / allowed);
      return passes_waited_ + iterations <= (next_passes_ < overflowed ? next_passes_ : exact_passes_);
    };
    while (choice_->passes < overflowed) {
      if (looseness_ * pace.decrease <= allowed || !is_worth_waiting()) {
        measure(point, pace.decrease);
        if (gap_ <= allowed) return Outcome::proved;
      }
      if (is_worth_waiting()) {
        ++passes_waited_;
        return {};
      }
      if (!choice_->uses_ridge && choice_->rows == 0) return Outcome::out_of_reach;
      adopt(choose(point, false, choice_->uses_ridge ? 0 : growth * choice_->rows));
    }
    choice_.reset();
    return Outcome::out_of_reach;
  }

  [[nodiscard]] double gap() const { return gap_; }

  [[nodiscard]] std::string_view name() const {
    if (!choice_) return "estimate of the gap";
    if (choice_->uses_ridge) return "duality gap from the ridge";
    return choice_->rows > 0 ? "duality gap from some rows" : "duality gap from all rows";
  }

 private:
  struct Choice {
    /// Columns with a strong enough ridge are left out of the Hessian.
    bool uses_ridge;
    double size;
    /// 0 stands for all.
    std::size_t rows;
    /// The price, or `overflowed` if the bound is not affordable.
    double passes;
  };

  /// Each tighter bound takes this many times the rows.
  static constexpr std::size_t growth = 4;

  /// Whether the ridge's own bound, g²/(2·ridge), is at most `loosest_` times too large for a column. The loss's
  /// curvature in a column is about the objective times the column's spread.
  [[nodiscard]] bool ridge_suffices_for(std::size_t j, double value) const {
    return value * objective_.spread(j) < loosest_ * objective_.penalty().ridge(j);
  }

  /// The working set, less the columns for which the ridge suffices, in ascending order.
  [[nodiscard]] std::vector<std::size_t> needed(const Point& point, bool uses_ridge, double spare = 0) const {
    WorkingSet set(objective_);
    set.choose(point, spare);
    std::vector<std::size_t> parameters = set.with_spare();
    if (uses_ridge)
      std::erase_if(parameters,
                    [&](std::size_t p) { return ridge_suffices_for(p / objective_.outputs(), point.value); });
    return parameters;
  }

  [[nodiscard]] Choice choose(const Point& point, bool uses_ridge, std::size_t least_rows) const {
    const Costs::Shape shape = uses_ridge || !objective_.penalty().is_smooth()
                                   ? Costs::Shape::of(objective_, needed(point, uses_ridge))
                                   : Costs::Shape::of_all(objective_);
    const std::size_t rows = costs_.rows_for_bound(shape, least_rows, follows_path_);
    const double passes = costs_.factored_hessian_passes(shape, rows);
    // Under L1, conjugate gradients are the alternative to a large matrix.
    const bool is_affordable =
        objective_.penalty().is_smooth() || shape.size <= modest_matrix || passes <= exact_passes_;
    return {uses_ridge, shape.size, rows, is_affordable ? passes : overflowed};
  }

  [[nodiscard]] Choice first_choice(const Point& point, const Pace& pace) {
    const Choice for_all = choose(point, false, 0);
    next_passes_ = for_all.passes;
    // The ridge's bound typically costs a few more iterations than the other.
    constexpr double few_passes = 2;
    if (for_all.passes <= few_passes || objective_.penalty().l2 == 0) return for_all;
    // The ridge must suffice for most columns. It may be very loose, if the iterations make up for that cheaply.
    constexpr double always_tolerable = 1e4;
    constexpr double loose = 1e6;
    constexpr double very_loose = 1e8;
    for (const double loosest : {always_tolerable, loose, very_loose}) {
      if (loosest > always_tolerable && pace.iterations_for(loosest) > 2 * for_all.passes) break;
      loosest_ = loosest;
      const Choice with_ridge = choose(point, true, 0);
      if (with_ridge.size < for_all.size / 2 && with_ridge.passes < overflowed) return with_ridge;
    }
    return for_all;
  }

  void adopt(const Choice& chosen) {
    choice_ = chosen;
    bound_.reset();
    passes_waited_ = 0;
    may_take_spare_ = true;
    if (!chosen.uses_ridge) next_passes_ = growth * (chosen.passes + 1);
    // As a first guess, the rows that are drawn hold twice their share of the curvature.
    looseness_ = chosen.uses_ridge || chosen.rows == 0
                     ? 1
                     : static_cast<double>(objective_.rows()) / static_cast<double>(2 * chosen.rows);
  }

  [[nodiscard]] bool covers(const Point& point) const {
    return objective_.penalty().is_smooth() ||
           std::ranges::all_of(needed(point, choice_->uses_ridge), [&](std::size_t p) { return bound_->covers(p); });
  }

  void measure(const Point& point, double decrease) {
    if (bound_ && covers(point)) {
      // A Hessian from an earlier point is kept until its bound is this many times looser than it was at first.
      constexpr double stale = 10;
      gap_ = bound_->at(point);
      looseness_ = gap_ / decrease;
      if (gap_ <= allowed_ || looseness_ < stale * first_looseness_) return;
    }
    // Along a path the active set grows, and the rows must grow with it.
    if (bound_ && choice_->rows > 0) choice_->rows = choose(point, choice_->uses_ridge, choice_->rows).rows;
    // The step changes every gradient a little, so it must include the coefficients that are close to leaving 0. On a
    // path, more of them let the Hessian serve several strengths.
    constexpr double spare_on_path = 0.25;
    constexpr double spare_in_one_fit = 0.03;
    if (may_take_spare_) rebuild(point, follows_path_ ? spare_on_path : spare_in_one_fit);
    // A spare coefficient that repeats other columns can keep the step from cancelling their gradients.
    if (may_take_spare_ && gap_ >= DualityGap::useless && bound_->is_singular() && !objective_.penalty().is_smooth())
      may_take_spare_ = false;
    if (!may_take_spare_) rebuild(point, 0);
    first_looseness_ = looseness_ = gap_ / decrease;
  }

  void rebuild(const Point& point, double spare) {
    bound_.emplace(objective_, point, Coordinates(objective_, needed(point, choice_->uses_ridge, spare)),
                   choice_->rows);
    gap_ = bound_->at(point);
  }

  Conditioned& objective_;
  Costs costs_;
  bool follows_path_;
  std::optional<Choice> choice_;
  std::optional<DualityGap> bound_;
  double allowed_ = 0;
  double loosest_ = 0;
  double gap_ = DualityGap::useless;
  /// The bound over the predicted decrease.
  double looseness_ = 1;
  double first_looseness_ = 1;
  /// The prices of the next tighter bound and of an exact step instead, and what waiting has cost so far.
  double next_passes_ = 0;
  double exact_passes_ = 0;
  double passes_waited_ = 0;
  bool may_take_spare_ = true;
};

}  // namespace xlogistic::detail
