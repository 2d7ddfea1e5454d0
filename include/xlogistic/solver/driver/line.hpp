#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic::detail {

/// The objective along the line through two evaluated points. Scores are linear in the parameters, so X is not read.
class Line {
 public:
  struct Sample {
    double step;
    double value;
    double slope;
  };

  Line(const Objective& objective, const Point& from, const Point& to) : objective_(objective), from_(from), to_(to) {
    const std::size_t outputs = objective.outputs();
    for (std::size_t j = 0; j < objective.columns(); ++j) {
      const double ridge = objective.penalty().ridge(j);
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        const double change = to.parameters[p] - from.parameters[p];
        ridge_value_ += times_square(ridge / 2, from.parameters[p]);
        ridge_slope_ += ridge * from.parameters[p] * change;
        ridge_curvature_ += times_square(ridge, change);
      }
    }
  }

  /// Step 0 is `from` and step 1 is `to`.
  [[nodiscard]] Sample at(double step) const {
    const std::size_t parts = parts_for(objective_.execution(), 32 * objective_.own_rows() * objective_.outputs());
    Vector slopes(parts);
    Vector losses(parts);
    run_shares(objective_.own_rows(), parts, [&](std::size_t part, Range rows) {
      const Sample sum = loss_over(rows, step);
      losses[part] = sum.value;
      slopes[part] = sum.slope;
    });
    for (std::size_t part = 1; part < parts; ++part) {
      losses[0] += losses[part];
      slopes[0] += slopes[part];
    }
    objective_.ranks().sum(losses[0], slopes[0]);
    Sample sample{step, ridge_value_ + step * (ridge_slope_ + step / 2 * ridge_curvature_),
                  ridge_slope_ + step * ridge_curvature_};
    sample.value += losses[0] / objective_.total_weight();
    sample.slope += slopes[0] / objective_.total_weight();
    add_lasso(objective_, from_, to_, sample);
    return sample;
  }

  /// Adds the L1 term's value, and its slope on the side towards step 0 (at 0, on the only side).
  static void add_lasso(const Objective& objective, const Point& from, const Point& to, Sample& sample) {
    const std::size_t outputs = objective.outputs();
    for (std::size_t j = 0; objective.penalty().l1 > 0 && j < objective.columns(); ++j) {
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
        const double change = to.parameters[p] - from.parameters[p];
        const double w = from.parameters[p] + sample.step * change;
        if (w == 0 && change == 0) continue;
        const double side = w != 0 ? w : sample.step == 0 ? change : -change;
        sample.value += objective.penalty().lasso(j) * std::abs(w);
        sample.slope += objective.penalty().lasso(j) * (side > 0 ? change : -change);
      }
    }
  }

 private:
  [[nodiscard]] Sample loss_over(Range rows, double step) const {
    const std::size_t outputs = objective_.outputs();
    const std::size_t chunk = std::min<std::size_t>(256, round_up(rows.size()));
    const Simd simd = objective_.execution().simd;
    const Observations& observations = objective_.observations();
    RowTable scores(outputs, chunk);
    RowTable changes(outputs, chunk);
    Sample sum{step, 0, 0};
    for (std::size_t first = rows.begin; first < rows.end; first += chunk) {
      const std::size_t count = std::min(chunk, rows.end - first);
      for (std::size_t k = 0; k < outputs; ++k) {
        add_scaled(simd, to_.scores[k] + first, -1, from_.scores[k] + first, count, changes[k]);
        add_scaled(simd, from_.scores[k] + first, step, changes[k], count, scores[k]);
        if (!observations.offsets.empty())
          add_scaled(simd, scores[k], 1, observations.offsets[k] + first, count, scores[k]);
      }
      sum.value += objective_.family().residuals(scores.from(0), count, observations.targets(first), WantLoss::yes);
      for (std::size_t k = 0; k < outputs; ++k) sum.slope += dot(simd, scores[k], changes[k], count);
    }
    return sum;
  }

  const Objective& objective_;
  const Point& from_;
  const Point& to_;
  double ridge_value_ = 0;
  double ridge_slope_ = 0;
  double ridge_curvature_ = 0;
};

}  // namespace xlogistic::detail
