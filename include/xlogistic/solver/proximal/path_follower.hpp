#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/problem/column_pool.hpp"
#include "xlogistic/solver/automatic.hpp"
#include "xlogistic/solver/driver/separation.hpp"
#include "xlogistic/solver/path_step.hpp"
#include "xlogistic/solver/proximal/loss_gradients.hpp"
#include "xlogistic/solver/proximal/proximal_descent.hpp"
#include "xlogistic/solver/proximal/screening.hpp"
#include "xlogistic/solver/proximal_newton.hpp"

namespace xlogistic::detail {

/// Fits descending strengths, each from the solution before it.
///
/// While few columns are in play, a run of strengths is solved on a copy of the likely ones, and then one pass checks
/// every other column for the whole run. A strength that fails the check is solved again with the columns it missed.
class PathFollower {
 public:
  /// Gets each step with its scores, which lack the offsets. Returns false to stop.
  using Receiver = std::function<bool(PathStep, const RowTable&)>;

  PathFollower(Conditioned& objective, double l1_ratio, double tolerance)
      : objective_(objective),
        l1_ratio_(l1_ratio),
        tolerance_(tolerance),
        has_free_columns_(objective.can_separate()),
        separating_(settle_separation(objective)),
        point_(starting_point(objective, Vector(objective.size()))),
        screening_(objective, l1_ratio) {
    if ((has_free_columns_ || objective.observations().has_offsets) && objective.penalty().allows_zero()) {
      // The unpenalised columns and the intercept are fitted first, under a penalty that nothing can overcome.
      objective.set_strengths(1e100, 0, point_);
      Unwatched side;
      ProximalNewton{.tolerance = 1e-14}.improve(objective, point_, side.monitor);
    }
  }

  /// The smallest strength that keeps every penalised coefficient at 0. Ridge has none, and gets that of ratio 0.001.
  [[nodiscard]] double largest_strength() const {
    return largest_pull(objective_, point_) * (1 + 1e-7) / (l1_ratio_ > 0 ? l1_ratio_ : 1e-3);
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
  /// Strengths checked by one pass. More are worth it where X is dear to read beside the table of their gradients.
  [[nodiscard]] std::size_t run_length() const {
    const bool is_tall = objective_.matrix().is_sparse() ? objective_.stored() > 32 * objective_.columns()
                                                         : objective_.rows() > 4 * objective_.columns();
    return std::max<std::size_t>((is_tall ? 16 : 8) / objective_.outputs(), 2);
  }

  PathStep solve(Conditioned& objective, double strength, Point& point) {
    objective.set_strengths(strength * l1_ratio_, strength * (1 - l1_ratio_), point);
    PathStep step;
    Monitor monitor(step.report);
    const std::size_t passes = objective.passes();
    Vector last;
    if (objective.penalty().is_smooth()) {
      step.report.status = Automatic{tolerance_}.improve(objective, point, monitor);
    } else {
      // A matrix serves many strengths, so a dear one pays. The last step for each is taken unseen, and closes nearly
      // all of the gap that was left before it.
      if (!descent_) descent_.emplace(objective, tolerance_, Descent{4 * tolerance_, 1000, true}, 150);
      step.report.status = descent_->run(point, monitor);
      if (const Vector* direction = descent_->last_step()) objective.take_step(point.parameters, 1, *direction, last);
    }
    step.parameters = nonzero_entries(last.empty() ? point.parameters : last);
    step.report.objective = point.value;
    note_separation(separating_, step.report);
    step.report.passes = objective.passes() - passes;
    return step;
  }

  /// Keeps the pool while it has all that `strength` is likely to need. A new one gets room to spare, if that is cheap.
  void choose_pool(double strength) {
    screening_.foresee(point_, strength);
    const std::vector<std::size_t> needed = screening_.likely_columns(0.97);
    if (pool_ && std::ranges::includes(pool_->columns(), needed)) return;
    if (!pool_ && !screening_.is_worth_a_copy(needed)) return;
    descent_.reset();
    pool_.reset();
    for (const double nearness : {0.6, 0.75, 0.85, 0.97}) {
      std::vector<std::size_t> likely = screening_.likely_columns(nearness);
      if (!screening_.is_worth_a_copy(likely) || (nearness < 0.8 && likely.size() > 3 * needed.size() + 64)) continue;
      pool_.emplace(objective_, std::move(likely));
      if (!objective_.can_separate()) pool_->objective().rule_out_separation();
      return;
    }
  }

  /// Returns how many of the strengths stand.
  std::size_t follow_in_pool(ColumnPool& pool, std::span<const double> strengths, const Receiver& receive) {
    pool.objective().penalty().l1 = objective_.penalty().l1;
    pool.objective().penalty().l2 = objective_.penalty().l2;
    Point point = pool.narrow(point_);
    std::vector<PathStep> steps;
    std::vector<Point> points;
    for (const double strength : strengths) {
      steps.push_back(solve(pool.objective(), strength, point));
      points.push_back(point);
    }
    loss_gradients(objective_, points, gradients_);
    const std::size_t standing = screening_.count_standing(pool.columns(), strengths, points, gradients_, tolerance_);
    for (std::size_t n = 0; n < standing && !stopped_; ++n) {
      for (auto& entry : steps[n].parameters) entry.first = pool.whole_index(entry.first);
      stopped_ = !receive(std::move(steps[n]), points[n].scores);
    }
    // Carry on from the first that failed, or the last.
    const std::size_t n = std::min(standing, points.size() - 1);
    const std::size_t outputs = objective_.outputs();
    const double scale = 1 / objective_.total_weight();
    for (const std::size_t j : objective_.movable_columns()) {
      for (std::size_t k = 0; k < outputs; ++k)
        point_.gradient[j * outputs + k] = scale * gradients_[(j * points.size() + n) * outputs + k];
    }
    pool.widen(std::move(points[n]), point_);
    objective_.penalty().l1 = strengths[n] * l1_ratio_;
    objective_.penalty().l2 = strengths[n] * (1 - l1_ratio_);
    return standing;
  }

  Conditioned& objective_;
  double l1_ratio_;
  double tolerance_;
  bool has_free_columns_;
  std::vector<std::size_t> separating_;
  Point point_;
  Screening screening_;
  Vector gradients_;
  std::optional<ColumnPool> pool_;
  /// On the pool if there is one, otherwise on all columns.
  std::optional<ProximalDescent> descent_;
  bool stopped_ = false;
};

}  // namespace xlogistic::detail
