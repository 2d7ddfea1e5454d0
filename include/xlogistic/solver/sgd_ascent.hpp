#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/objective/row_steps.hpp"
#include "xlogistic/solver/fixed_rate.hpp"

namespace xlogistic {

/// The textbook's stochastic gradient ascent on the likelihood: w ← w + rate·(yᵢ - pᵢ)·xᵢ for each row in turn, on
/// the data as given. With L2, each row first shrinks w by 1 - rate·l2.
struct SgdAscent {
  double learning_rate = 0.001;
  std::size_t epochs = 200;
  /// A new order of the rows for each epoch, from `seed`. Otherwise file order.
  bool shuffle = true;
  std::uint64_t seed = 0;
  /// Epoch e, from 0, uses learning_rate/(1 + decay·e).
  double decay = 0;
  /// Stop within this relative distance of the optimal objective. 0 runs all the epochs.
  double tolerance = 0;

  static constexpr std::string_view name = "stochastic gradient ascent";

  Status solve(Objective& objective, Vector& w, Monitor& monitor) const {
    detail::require_positive("learning_rate", learning_rate);
    detail::require_non_negative("decay", decay);
    detail::FixedRateJudge judge(objective, w, tolerance, monitor);
    const auto value = [&] { return judge.wants_objective() ? objective.value(w) : 0; };
    std::vector<std::size_t> order = detail::all_indices(objective.rows());
    detail::Random random(seed);

    std::optional<Status> status;
    judge.start(value());
    for (std::size_t epoch = 0; epoch < epochs && !status; ++epoch) {
      if (shuffle) random.shuffle(order);
      const double rate = learning_rate / (1 + decay * static_cast<double>(epoch));
      // For each row, w += rate·(y - p)·x.
      const bool is_finite =
          RowSteps(objective, rate).run(order, w, [rate](double y_less_p) { return rate * y_less_p; });
      status = is_finite ? judge.after_step(w, value()) : Status::diverged;
    }
    return judge.finish(w, status.value_or(Status::iteration_limit));
  }
};

}  // namespace xlogistic
