#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>
#include "xlogistic/solver/separation.hpp"

#include "xlogistic/objective/column_pool.hpp"
#include "xlogistic/solver/automatic.hpp"

namespace xlogistic::detail {

/// One strength's result.
struct PathStep {
  /// The parameters that are not 0, by ascending index.
  std::vector<std::pair<std::size_t, double>> parameters;
  FitReport report;
};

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
        was_missed_(objective.columns()) {}

  /// The smallest strength that keeps every penalised coefficient at 0. Ridge has none, and gets that of ratio 0.001.
  double largest_strength() {
    if (has_free_columns_ || !objective_.observations().offsets.empty()) {
      // The unpenalised columns and the intercept are fitted first, under a penalty that nothing can overcome.
      objective_.set_strengths(1e100, 0, point_);
      FitReport report;
      Monitor silent(report);
      ProximalNewton{.tolerance = 1e-14}.improve(objective_, point_, silent);
    }
    const Penalty& penalty = objective_.penalty();
    double largest = 0;
    for (const std::size_t j : objective_.movable_columns()) {
      const double weight = penalty.factors[j] * penalty.units[j];
      for (std::size_t k = 0; weight > 0 && k < objective_.outputs(); ++k) {
        largest = std::max(largest, pull(penalty, j, point_.gradient[j * objective_.outputs() + k]) / weight);
      }
    }
    return largest * (1 + 1e-9) / (l1_ratio_ > 0 ? l1_ratio_ : 1e-3);
  }

  void follow(std::span<const double> strengths, const Receiver& receive) {
    std::optional<ProximalDescent> whole;
    while (!strengths.empty() && !stopped_) {
      const auto run = strengths.first(std::min(strengths.size(), run_length()));
      std::size_t done = run.size();
      if (std::vector<std::size_t> likely = likely_columns(run.back()); is_worth_a_copy(likely)) {
        whole.reset();
        done = follow_in_pool(ColumnPool(objective_, std::move(likely)), run, receive);
      } else {
        if (!whole) whole.emplace(descent_on(objective_));
        for (std::size_t n = 0; n < run.size() && !stopped_; ++n)
          stopped_ = !receive(solve(objective_, *whole, run[n], point_), point_.scores);
      }
      strengths = strengths.subspan(done);
    }
  }

 private:
  /// A matrix serves many strengths, so a dear one pays. The last step for each is taken unseen, and gains about as
  /// much again as it was allowed to leave.
  [[nodiscard]] ProximalDescent descent_on(Conditioned& objective) const {
    return {objective, tolerance_, {TUNE("unseen", 4) * tolerance_, 1000, true}, TUNE("many", 40)};
  }

  [[nodiscard]] std::size_t run_length() const {
    return std::max<std::size_t>(static_cast<size_t>(TUNE("run", 8)) / objective_.outputs(), 2);
  }

  PathStep solve(Conditioned& objective, ProximalDescent& descent, double strength, Point& point) const {
    objective.set_strengths(strength * l1_ratio_, strength * (1 - l1_ratio_), point);
    PathStep step;
    Monitor monitor(step.report);
    const std::size_t passes = objective.passes();
    Vector last;
    if (objective.penalty().is_smooth()) {
      step.report.status = Automatic{tolerance_}.improve(objective, point, monitor);
    } else {
      step.report.status = descent.run(point, monitor);
      if (const Vector* direction = descent.last_step()) objective.take_step(point.parameters, 1, *direction, last);
    }
    step.parameters = nonzero_entries(last.empty() ? point.parameters : last);
    step.report.objective = point.value;
    note_separation(separating_, step.report);
    step.report.passes = objective.passes() - passes;
    return step;
  }

  /// The columns in use, and those whose slope is near what the strength will allow.
  [[nodiscard]] std::vector<std::size_t> likely_columns(double strength) const {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    const double threshold = TUNE("likely", 0.8) * strength * l1_ratio_;
    std::vector<std::size_t> likely;
    for (const std::size_t j : objective_.movable_columns()) {
      bool is_likely = was_missed_[j] != 0;
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        is_likely = is_likely || point_.parameters[p] != 0 ||
                    std::abs(point_.gradient[p]) >= threshold * penalty.factors[j] * penalty.units[j];
      }
      if (is_likely) likely.push_back(j);
    }
    return likely;
  }

  [[nodiscard]] bool is_worth_a_copy(Indices columns) const {
    std::size_t stored = 0;
    for (const std::size_t j : columns) stored += objective_.statistics(j).stored;
    return l1_ratio_ > 0 && objective_.columns() > 64 &&
           double(stored) <= (objective_.matrix().is_sparse() ? TUNE("scopy", 0.05) : TUNE("copy", 0.25)) *
                                 double(objective_.matrix().stored());
  }

  /// Returns how many of the strengths stand.
  std::size_t follow_in_pool(ColumnPool pool, std::span<const double> strengths, const Receiver& receive) {
    if (!objective_.can_separate()) pool.objective().rule_out_separation();
    ProximalDescent descent = descent_on(pool.objective());
    Point point = pool.narrow(point_);
    std::vector<PathStep> steps;
    std::vector<Point> points;
    for (const double strength : strengths) {
      steps.push_back(solve(pool.objective(), descent, strength, point));
      points.push_back(point);
    }
    loss_gradients(objective_, points, gradients_);
    const std::size_t standing = count_standing(pool.columns(), strengths, points);
    TRACE("pool %zu standing %zu\n", pool.columns().size(), standing);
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

  /// How many points, from the first, no column outside the pool would improve. Marks the columns that would.
  std::size_t count_standing(Indices pool, std::span<const double> strengths, const std::vector<Point>& points) {
    const Penalty& penalty = objective_.penalty();
    const std::size_t outputs = objective_.outputs();
    const double scale = 1 / objective_.total_weight();
    Vector gains(points.size());
    auto next_in_pool = pool.begin();
    for (const std::size_t j : objective_.movable_columns()) {
      if (next_in_pool != pool.end() && *next_in_pool == j) {
        ++next_in_pool;
        continue;
      }
      const double weight = l1_ratio_ * penalty.factors[j] * penalty.units[j];
      const double* sums = &gradients_[j * points.size() * outputs];
      for (std::size_t n = 0; n < points.size(); ++n) {
        for (std::size_t k = 0; k < outputs; ++k) {
          const double excess = pull(penalty, j, scale * sums[n * outputs + k]) - strengths[n] * weight;
          if (excess <= 0) continue;
          was_missed_[j] = 1;
          gains[n] += gain_from(objective_, j, excess, points[n].value);
        }
      }
    }
    std::size_t standing = 0;
    while (standing < points.size() && gains[standing] <= tolerance_ / 10 * points[standing].value) ++standing;
    return standing;
  }

  Conditioned& objective_;
  double l1_ratio_;
  double tolerance_;
  bool has_free_columns_;
  std::vector<std::size_t> separating_;
  Point point_;
  Array<std::uint8_t> was_missed_;
  Vector gradients_;
  bool stopped_ = false;
};

}  // namespace xlogistic::detail
