#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/problem/column_pool.hpp"
#include "xlogistic/solver/driver/driver.hpp"
#include "xlogistic/solver/driver/fit.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/solver/path_step.hpp"
#include "xlogistic/solver/proximal/loss_gradients.hpp"
#include "xlogistic/solver/proximal/screening.hpp"

namespace xlogistic::detail {

/// Fits descending strengths, each from the solution before it (Friedman, Hastie and Tibshirani, 2010).
///
/// While few columns are in play, a run of strengths is solved on a copy of the likely ones, and then one pass checks
/// every other column for the whole run. A strength that fails the check is solved again with the columns it missed.
class PathFollower {
 public:
  /// Gets each step with its scores, which lack the offsets. Returns false to stop.
  using Receiver = std::function<bool(PathStep, const RowTable&)>;

  /// The plan must follow a path.
  PathFollower(Conditioned& objective, double l1_ratio, const Plan& plan)
      : objective_(objective),
        l1_ratio_(l1_ratio),
        plan_(plan),
        has_free_columns_(objective.can_separate()),
        separating_(settle_separation(objective)),
        point_(starting_point(objective, Vector(objective.size()))),
        screening_(objective, l1_ratio) {
    if ((has_free_columns_ || objective.observations().has_offsets) && objective.penalty().allows_zero()) {
      // The unpenalised columns and the intercept are fitted first, to rounding, under a penalty that nothing
      // overcomes.
      constexpr double overwhelming = 1e100;
      objective.set_strengths(overwhelming, 0, point_);
      Unwatched side;
      Driver(objective, {.tolerance = objective_rounding / 10}).run(point_, side.monitor);
    }
  }

  /// The smallest strength that keeps every penalised coefficient at 0.
  [[nodiscard]] double largest_strength() const {
    // Ridge has no such strength, and gets that of a small L1 share, as in glmnet.
    constexpr double ratio_for_ridge = 1e-3;
    constexpr double beyond_rounding = 1 + 1e-7;
    return largest_l1(objective_, point_) * beyond_rounding / (l1_ratio_ > 0 ? l1_ratio_ : ratio_for_ridge);
  }

  void follow(std::span<const double> strengths, const Receiver& receive) {
    while (!strengths.empty() && !stopped_) {
      const auto run = strengths.first(std::min(strengths.size(), run_length()));
      choose_pool(run.back());
      std::size_t done = run.size();
      if (pool_) {
        done = follow_in_pool(*pool_, run, receive);
      } else {
        for (std::size_t n = 0; n < run.size() && !stopped_; ++n)
          stopped_ = !receive(solve(objective_, run[n], point_), point_.scores);
      }
      strengths = strengths.subspan(done);
    }
  }

 private:
  /// How many strengths one pass checks. A pass gives 8 gradients at little more than the price of one.
  [[nodiscard]] std::size_t run_length() const { return std::max<std::size_t>(8 / objective_.outputs(), 2); }

  PathStep solve(Conditioned& objective, double strength, Point& point) {
    objective.set_strengths(strength * l1_ratio_, strength * (1 - l1_ratio_), point);
    PathStep step;
    Monitor monitor(step.report);
    const std::size_t passes = objective.passes();
    if (pool_) step.report.route.emplace_back("copy of the likely columns");
    if (!driver_) driver_.emplace(objective, plan_);
    step.report.status = driver_->run(point, monitor);
    Vector last;
    if (const Vector* direction = driver_->untaken_step()) objective.take_step(point.parameters, 1, *direction, last);
    step.parameters = nonzero_entries(last.empty() ? point.parameters : last);
    step.report.objective = point.value;
    note_separation(separating_, step.report);
    step.report.passes = objective.passes() - passes;
    return step;
  }

  /// Keeps the pool while it has all that `strength` is likely to need. Each strength reads the pool two or three
  /// times, so a tight pool that is often copied anew beats one with room to spare.
  void choose_pool(double strength) {
    std::vector<std::size_t> likely = screening_.likely_columns(point_, strength);
    if (pool_ && std::ranges::includes(pool_->columns(), likely)) return;
    const bool is_worth_a_copy = screening_.is_worth_a_copy(likely);
    if (!pool_ && !is_worth_a_copy) return;
    driver_.reset();
    pool_.reset();
    if (!is_worth_a_copy) return;
    pool_.emplace(objective_, std::move(likely));
    if (!objective_.can_separate()) pool_->objective().rule_out_separation();
  }

  /// Returns how many of the strengths stand.
  std::size_t follow_in_pool(ColumnPool& pool, std::span<const double> strengths, const Receiver& receive) {
    pool.objective().penalty().l1 = objective_.penalty().l1;
    pool.objective().penalty().l2 = objective_.penalty().l2;
    Point point = pool.narrow(point_);
    std::vector<PathStep> steps;
    std::vector<Point> points;
    std::vector<double> gaps;
    for (const double strength : strengths) {
      steps.push_back(solve(pool.objective(), strength, point));
      points.push_back(point);
      gaps.push_back(std::clamp(driver_->gap(), 0.0, allowed_gap(objective_, plan_.tolerance, point.value)));
    }
    loss_gradients(objective_, points, gradients_);
    const std::vector<std::size_t> suspects =
        screening_.suspects(pool.columns(), gradients_, points.size(), strengths.back(), std::ranges::max(gaps));
    const auto move_to = [&](std::size_t n, Indices columns) {
      const std::size_t outputs = objective_.outputs();
      for (const std::size_t j : columns) {
        for (std::size_t k = 0; k < outputs; ++k)
          point_.gradient[j * outputs + k] =
              gradients_[(j * points.size() + n) * outputs + k] / objective_.total_weight();
      }
      pool.widen(points[n], point_);
      objective_.penalty().l1 = strengths[n] * l1_ratio_;
      objective_.penalty().l2 = strengths[n] * (1 - l1_ratio_);
    };

    // Later strengths are checked even after one has failed, so that the next pool has all that they missed.
    std::size_t standing = points.size();
    for (std::size_t n = 0; n < points.size() && !suspects.empty(); ++n) {
      move_to(n, suspects);
      if (!screening_.clears(suspects, point_, gaps[n])) standing = std::min(standing, n);
    }
    for (std::size_t n = 0; n < standing && !stopped_; ++n) {
      for (auto& entry : steps[n].parameters) entry.first = pool.whole_index(entry.first);
      stopped_ = !receive(std::move(steps[n]), points[n].scores);
    }
    // The path goes on from the first strength that failed, or from the last.
    const std::size_t next = std::min(standing, points.size() - 1);
    move_to(next, objective_.movable_columns());
    point_.scores = std::move(points[next].scores);
    return standing;
  }

  Conditioned& objective_;
  double l1_ratio_;
  Plan plan_;
  bool has_free_columns_;
  std::vector<std::size_t> separating_;
  Point point_;
  Screening screening_;
  Vector gradients_;
  std::optional<ColumnPool> pool_;
  /// On the pool if there is one, and otherwise on all columns.
  std::optional<Driver> driver_;
  bool stopped_ = false;
};

}  // namespace xlogistic::detail
