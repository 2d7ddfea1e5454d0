#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/objective/dual_steps.hpp"
#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/preconditioner.hpp"
#include "xlogistic/solver/starting_point.hpp"

namespace xlogistic::detail {

/// Dual coordinate ascent. Where a row's own step hardly moves its score, as on text under a usual ridge, a few epochs
/// reach the optimum, and none costs anything for each column.
class DualAscent {
 public:
  DualAscent(Conditioned& objective, double tolerance)
      : objective_(objective), tolerance_(tolerance), ridge_(DualSteps::common_ridge(objective)) {}

  [[nodiscard]] bool pays() const {
    if (ridge_ == 0 || !Preconditioner(objective_).is_diagonal()) return false;
    double mean_square = 0;
    for (const ColumnStatistics& column : objective_.statistics()) mean_square += column.mean_square;
    // How far a row's own step moves its score. The epochs grow with it faster than the iterations of L-BFGS do.
    const double feedback = mean_square / (ridge_ * static_cast<double>(objective_.rows()));
    // In nanoseconds, an epoch on one thread against the three or so iterations that it saves, on all.
    const std::size_t epoch = 2 * objective_.stored() + 30 * objective_.rows();
    const std::size_t iterations = 6 * objective_.stored() / objective_.matrix().parts(1) + 30 * objective_.columns();
    return feedback < 20 && epoch < iterations;
  }

  /// From zeros. Returns nothing if it proves slow, and then leaves a good start in `parameters`.
  std::optional<Status> run(Vector& parameters, Monitor& monitor) {
    require_positive("tolerance", tolerance_);
    monitor.report().solver = "dual coordinate ascent";
    set_base_rates(objective_, parameters);
    const auto watched_value = [&] { return monitor.wants_objective() ? objective_.value(parameters) : 0; };
    monitor.start(watched_value());
    DualSteps steps(objective_, ridge_, parameters);
    Random random(0);
    RowTable scores;
    double value = base_loss(objective_);
    double last_distance = overflowed;
    for (std::size_t epoch = 0;; ++epoch) {
      const double distance = steps.run(shuffled_runs(random));
      if (!monitor.step(watched_value())) {
        monitor.finish(objective_.value(parameters));
        return Status::cancelled;
      }
      const double rate = distance / std::exchange(last_distance, distance + 1e-300);
      // The distance is from the middle of the epoch.
      if (epoch > 0 && distance * std::sqrt(rate) / 2 <= tolerance_ * value) {
        value = objective_.value_and_scores(parameters, scores);
        if (value != overflowed && steps.gap(scores) <= tolerance_ * value) {
          monitor.finish(value);
          return Status::converged;
        }
      }
      if (epoch >= 40 || (epoch >= 3 && !(rate < 0.6))) return {};
    }
  }

 private:
  /// All rows, in short runs of neighbours: memory delivers those faster. Long runs would cost epochs.
  [[nodiscard]] std::vector<std::size_t> shuffled_runs(Random& random) const {
    const std::size_t rows = objective_.rows();
    const std::size_t length = std::clamp<std::size_t>(std::min(rows / 512, 1200 * rows / objective_.stored()), 1, 12);
    std::vector<std::size_t> runs = all_indices((rows + length - 1) / length);
    random.shuffle(runs);
    std::vector<std::size_t> order(rows);
    auto next = order.begin();
    for (const std::size_t run : runs) {
      for (std::size_t i = run * length; i < std::min(rows, (run + 1) * length); ++i) *next++ = i;
    }
    return order;
  }

  Conditioned& objective_;
  double tolerance_;
  double ridge_;
};

}  // namespace xlogistic::detail
