#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "xlogistic/hessian/costs.hpp"
#include "xlogistic/hessian/duality_gap.hpp"

namespace xlogistic::detail {

/// Finds the cheapest duality gap that shows a fit to have converged.
///
/// A cheap bound is loose: it is some multiple of the true gap, so the fit needs a few more iterations to get it down.
/// When those would cost more than a tighter bound, that is taken instead. From the cheapest up, the bounds are:
/// the ridge answers for every column that it can; a few rows answer for all columns; then more and more rows do.
class Proof {
 public:
  enum class Outcome { proved, out_of_reach };

  explicit Proof(Conditioned& objective) : objective_(objective), costs_(objective) {}

  /// Call when the penalty has changed.
  void restart() { passes_waited_ = 0; }

  /// Call each iteration, with its predicted decrease as a share of the one before.
  void note_shrinkage(double shrinkage) {
    constexpr double weight_of_latest = 0.3;
    constexpr double fastest = 1e-3;
    if (shrinkage > 1e-100)
      log_rate_ += weight_of_latest * (std::log(std::clamp(shrinkage, fastest, 1 / fastest)) - log_rate_);
  }

  /// For a point whose predicted decrease is within the allowed gap. Empty if more iterations are the cheapest way on.
  std::optional<Outcome> attempt(const Point& point, double decrease, double allowed) {
    decrease = std::max(decrease, 1e-300);
    if (!design_) adopt(first_design(point));
    while (design_->passes < overflowed) {
      if (looseness_ * decrease <= allowed || !is_worth_waiting(looseness_ * decrease / allowed)) {
        measure(point, decrease, allowed);
        if (gap_ <= allowed) return Outcome::proved;
      }
      if (is_worth_waiting(looseness_ * decrease / allowed)) {
        ++passes_waited_;
        return {};
      }
      if (!design_->leans_on_ridge && design_->rows == 0) return Outcome::out_of_reach;
      adopt(tighter_design(point));
    }
    design_.reset();
    return Outcome::out_of_reach;
  }

  [[nodiscard]] double gap() const { return gap_; }

  [[nodiscard]] std::string_view name() const {
    if (!design_) return "estimate of the gap";
    if (design_->leans_on_ridge) return "duality gap from the ridge";
    return design_->rows > 0 ? "duality gap from some rows" : "duality gap from all rows";
  }

 private:
  struct Design {
    /// Columns with a strong enough ridge are left out of the Hessian.
    bool leans_on_ridge;
    /// 0 stands for all.
    std::size_t rows;
    /// The price. `overflowed` if the bound is not affordable.
    double passes;
  };

  /// Each tighter bound takes this many times the rows.
  static constexpr std::size_t growth = 4;

  /// Whether the ridge's own bound, g²/(2·ridge), is at most about 10⁵ times too large for a column. The loss's
  /// curvature in a column is about the objective times the column's spread.
  [[nodiscard]] bool ridge_answers_for(std::size_t j, double value) const {
    constexpr double loosest = 1e5;
    return value * objective_.spread(j) < loosest * objective_.penalty().ridge(j);
  }

  /// Calls visit(parameter) for those that must be in the Hessian, and those within `spare` of the L1 term of it.
  template <std::invocable<std::size_t> Visit>
  void for_each_needed(const Point& point, bool leans_on_ridge, double spare, const Visit& visit) const {
    scan_optimality(objective_, objective_.movable_columns(), point.parameters, point.gradient,
                    [&](std::size_t j, std::size_t p, OneSidedSlopes slopes) {
                      if (slopes.slack() > spare * objective_.penalty().lasso(j)) return;
                      if (!leans_on_ridge || !ridge_answers_for(j, point.value)) visit(p);
                    });
  }

  [[nodiscard]] std::vector<std::size_t> needed(const Point& point, bool leans_on_ridge, double spare) const {
    std::vector<std::size_t> parameters;
    for_each_needed(point, leans_on_ridge, spare, [&](std::size_t p) { parameters.push_back(p); });
    return parameters;
  }

  [[nodiscard]] Design design(const Point& point, bool leans_on_ridge, std::size_t least_rows) const {
    Costs::Shape shape{static_cast<double>(objective_.outputs()), 0};
    for_each_needed(point, leans_on_ridge, 0, [&](std::size_t p) { shape.add(objective_, p); });
    const std::size_t rows = costs_.rows_for_bound(shape, least_rows);
    const double passes = costs_.factored_hessian_passes(shape, rows);
    const bool is_affordable = objective_.penalty().is_smooth() || passes <= costs_.conjugate_gradient_passes();
    return {leans_on_ridge, rows, is_affordable ? passes : overflowed};
  }

  [[nodiscard]] Design first_design(const Point& point) {
    const Design for_all = design(point, false, 0);
    next_passes_ = for_all.passes;
    // The ridge's bound typically costs two more iterations than the other.
    constexpr double cheap_passes = 2;
    if (for_all.passes <= cheap_passes || objective_.penalty().l2 == 0) return for_all;
    const Design with_ridge = design(point, true, 0);
    return with_ridge.passes < for_all.passes / 2 ? with_ridge : for_all;
  }

  [[nodiscard]] Design tighter_design(const Point& point) const {
    return design(point, false, design_->leans_on_ridge ? 0 : growth * design_->rows);
  }

  void adopt(const Design& chosen) {
    design_ = chosen;
    bound_.reset();
    passes_waited_ = 0;
    if (!chosen.leans_on_ridge) next_passes_ = growth * (chosen.passes + 1);
    if (next_passes_ >= overflowed) next_passes_ = costs_.conjugate_gradient_passes();
    // A first guess: the rows that were drawn hold at least twice their share of the curvature.
    looseness_ = chosen.leans_on_ridge || chosen.rows == 0
                     ? 1
                     : static_cast<double>(objective_.rows()) / static_cast<double>(2 * chosen.rows);
  }

  /// Whether the iterations that would shrink the bound by `excess` cost less than the next tighter bound.
  [[nodiscard]] bool is_worth_waiting(double excess) const {
    constexpr double slowest_log_rate = -0.01;
    return passes_waited_ + std::log(std::max(excess, 1.0)) / -std::min(log_rate_, slowest_log_rate) <= next_passes_;
  }

  [[nodiscard]] bool covers(const Point& point) const {
    bool is_covered = true;
    if (!objective_.penalty().is_smooth())
      for_each_needed(point, design_->leans_on_ridge, 0, [&](std::size_t p) { is_covered &= bound_->covers(p); });
    return is_covered;
  }

  void measure(const Point& point, double decrease, double allowed) {
    if (bound_ && covers(point)) {
      gap_ = bound_->at(point);
      // A Hessian from an earlier point is kept until its bound is this many times looser than it was at first.
      constexpr double stale = 10;
      looseness_ = gap_ / decrease;
      if (getenv("TRACE")) fprintf(stderr, "  old bound %.3g loose %.3g\n", gap_, looseness_);
      if (gap_ <= allowed || looseness_ < stale * first_looseness_) return;
    }
    rebuild(point);
    gap_ = bound_->at(point);
    first_looseness_ = looseness_ = gap_ / decrease;
    if (getenv("TRACE"))
      fprintf(stderr, "  new bound %.3g loose %.3g rows %zu ridge %d passes %.3g next %.3g\n", gap_, looseness_,
              design_->rows, design_->leans_on_ridge, design_->passes, next_passes_);
  }

  void rebuild(const Point& point) {
    const bool leans_on_ridge = design_->leans_on_ridge;
    // Along a path the active set grows, and the rows must grow with it.
    if (bound_ && design_->rows > 0) design_->rows = design(point, leans_on_ridge, design_->rows).rows;
    // Coefficients that are about to leave 0 let one Hessian serve several strengths. If they repeat other columns,
    // though, no step can cancel their gradients.
    constexpr double spare = 0.25;
    const bool takes_spare = bound_ && may_take_spare_;
    bound_.emplace(objective_, point, Coordinates(objective_, needed(point, leans_on_ridge, takes_spare ? spare : 0)),
                   design_->rows);
    if (!takes_spare || !bound_->is_singular()) return;
    may_take_spare_ = false;
    rebuild(point);
  }

  Conditioned& objective_;
  Costs costs_;
  std::optional<Design> design_;
  std::optional<DualityGap> bound_;
  double gap_ = DualityGap::useless;
  /// The bound over the predicted decrease.
  double looseness_ = 1;
  double first_looseness_ = 1;
  /// The price of the next tighter bound, and what waiting for this one has cost so far.
  double next_passes_ = 0;
  double passes_waited_ = 0;
  /// The logarithm of the share of the gap that an iteration leaves. It starts at a typical tenth.
  double log_rate_ = -2.3;
  bool may_take_spare_ = true;
};

}  // namespace xlogistic::detail
