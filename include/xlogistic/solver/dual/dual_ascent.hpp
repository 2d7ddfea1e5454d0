#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/hessian/hessian_plan.hpp"
#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/driver/accuracy.hpp"
#include "xlogistic/solver/driver/starting_point.hpp"
#include "xlogistic/solver/dual/dual_steps.hpp"
#include "xlogistic/solver/dual/sparse_survey.hpp"

namespace xlogistic::detail {

/// Dual coordinate ascent (Shalev-Shwartz and Zhang, 2013). Where a row's own step hardly moves its score, as on text
/// under a usual ridge, a few epochs reach the optimum, and none costs anything for each column.
class DualAscent {
 public:
  DualAscent(Objective& objective, double tolerance)
      : objective_(objective), tolerance_(tolerance), ridge_(DualSteps::common_ridge(objective)) {}

  /// Returns nothing where it does not pay. It may also prove slow, and then leaves a good start in `parameters`.
  std::optional<Status> run(Vector& parameters, Monitor& monitor) {
    // Past this feedback, the epochs outnumber the iterations of L-BFGS.
    constexpr double most_feedback = 20;
    if (ridge_ == 0 || !suits_shape() || !(feedback() < most_feedback) || !is_zero(parameters)) return {};
    SparseSurvey survey(objective_);
    const double squares = sum_of(objective_.execution().simd, survey.squares.data(), survey.squares.size());
    // Wild values need conditioning, and could move a score further than the gap can see.
    constexpr double wild = 1e12;
    const bool is_tame = is_finite(squares) && squares < wild * ridge_ * static_cast<double>(objective_.rows());
    if (survey.repeats_intercept || !is_tame) return {};
    monitor.report().constant_columns = std::move(survey.empty_columns);
    return ascend(survey.squares, parameters, monitor);
  }

 private:
  [[nodiscard]] bool suits_shape() const {
    const Costs costs(objective_, objective_.matrix().stored());
    const HessianPlan plan(objective_, costs, objective_.columns());
    return costs.favours_dual(objective_.matrix().parts(1)) && plan.kind() == HessianPlan::Kind::diagonal;
  }

  /// How far a row's own step moves its score, judged from every eighth row or from 200, if that is fewer.
  [[nodiscard]] double feedback() const {
    double sum = 0;
    double count = 0;
    for (std::size_t i = 0; i < objective_.rows(); i += std::max<std::size_t>(objective_.rows() / 200, 8), ++count) {
      const double weight = objective_.observations().weight(i);
      if (weight > 0) objective_.matrix().read_row(i, [&](std::size_t /*column*/, double x) { sum += weight * x * x; });
    }
    return sum / count / (ridge_ * objective_.total_weight());
  }

  std::optional<Status> ascend(const Vector& squares, Vector& parameters, Monitor& monitor) {
    monitor.report().solver = monitor.report().route.emplace_back("dual coordinate ascent");
    set_base_rates(objective_, parameters);
    const auto watched_value = [&] { return monitor.wants_objective() ? objective_.value(parameters) : 0; };
    monitor.start(watched_value());
    DualSteps steps(objective_, ridge_, squares, parameters);
    Random random(0);
    RowTable scores;
    double value = base_loss(objective_);
    double last_distance = overflowed;
    double negligible = 0;
    for (std::size_t epoch = 0;; ++epoch) {
      const double distance = steps.run(shuffled_runs(random), negligible);
      if (!monitor.step(watched_value())) {
        monitor.finish(objective_.value(parameters));
        return Status::cancelled;
      }
      const double rate = distance / std::exchange(last_distance, distance + tiny);
      // Rows that are nearly right are skipped. Together they must stay below what two more epochs can reach.
      constexpr double slow_square_rate = 0.1;
      constexpr double allowance = 1.2;  // Most skipped rows lie well below the threshold.
      const double reachable = distance * std::min(rate * rate, slow_square_rate);
      if (epoch > 1) negligible = allowance * reachable / static_cast<double>(objective_.rows());
      // This only decides when the gap is computed. The objective is usually about twice the mean chance of the wrong
      // class.
      if (epoch == 2) value = std::min(value, 2 * steps.mean_error());
      // The distance is from the middle of the epoch.
      if (epoch > 0 && distance * std::sqrt(rate) / 2 <= allowed_gap(objective_, tolerance_, value)) {
        value = objective_.value_and_scores(parameters, scores);
        if (value != overflowed && steps.gap(scores) <= allowed_gap(objective_, tolerance_, value)) {
          monitor.finish(value);
          return Status::converged;
        }
      }
      // At this rate or after this many epochs, L-BFGS is the faster way on.
      constexpr double slow_rate = 0.6;
      constexpr std::size_t most_epochs = 40;
      if (epoch >= most_epochs || (epoch >= 3 && !(rate < slow_rate))) return {};
    }
  }

  /// All rows, in short runs of neighbours: memory delivers those faster. Long runs would cost epochs, so a run has at
  /// most 12 rows and 1,200 values, and there are at least 512 runs.
  [[nodiscard]] std::vector<std::size_t> shuffled_runs(Random& random) const {
    const std::size_t rows = objective_.rows();
    const std::size_t length =
        std::clamp<std::size_t>(std::min(rows / 512, 1200 * rows / objective_.matrix().stored()), 1, 12);
    std::vector<std::size_t> runs = all_indices((rows + length - 1) / length);
    random.shuffle(runs);
    std::vector<std::size_t> order(rows);
    auto next = order.begin();
    for (const std::size_t run : runs) {
      for (std::size_t i = run * length; i < std::min(rows, (run + 1) * length); ++i) *next++ = i;
    }
    return order;
  }

  Objective& objective_;
  double tolerance_;
  double ridge_;
};

}  // namespace xlogistic::detail
