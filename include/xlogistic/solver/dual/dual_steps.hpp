#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/objective/objective.hpp"
#include "xlogistic/objective/rounding.hpp"

namespace xlogistic::detail {

/// Coordinate ascent on the dual of a two-class ridge objective. Each row has a dual variable q for the probability p
/// that the model gives to its wrong class, and with y = ±1
///
///     w = Σ s·y·q·x/(λS)
///
/// At the optimum q = p. A free intercept also needs Σ s·y·q = 0, which the method of multipliers (Hestenes, 1969)
/// brings about.
class DualSteps {
 public:
  /// λ, or 0 unless the objective is of this kind, on one rank's rows.
  static double common_ridge(const Objective& objective) {
    const Penalty& penalty = objective.penalty();
    if (!objective.matrix().reads_rows_quickly() || objective.outputs() > 1 || objective.ranks().size() > 1 ||
        !penalty.is_smooth() || penalty.standardize || objective.columns() == 0) {
      return 0;
    }
    const double* factors = penalty.factors.data();
    const bool is_common = std::equal(factors, factors + objective.columns() - 1, factors + 1);
    return is_common ? penalty.ridge(0) : 0;
  }

  /// The coefficients in `parameters` must be 0. `squares` are the rows' ‖x‖².
  DualSteps(Objective& objective, double ridge, const Vector& squares, Vector& parameters)
      : objective_(objective),
        observations_(objective.observations()),
        ridge_(ridge),
        coefficients_(parameters.data()),
        intercept_(parameters[objective.columns()]),
        rows_(objective.rows()) {
    const double total = objective.total_weight();
    double mean_square = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      rows_[i].share = (observations_.class_of(i) == 1 ? 1 : -1) * observations_.weight(i) / total;
      rows_[i].square = squares[i];
      mean_square += std::abs(rows_[i].share) * rows_[i].square;
    }
    // The intercept acts like a column with 7 % of a row's squared length, and at least a Newton step at p = ½. More
    // would slow the rows' steps, and less would slow the intercept's.
    if (objective.has_intercept()) intercept_rate_ = 4 + 0.07 * mean_square / ridge;
  }

  /// One step for each row of `order`. Returns the square of how far q was from p on the way, in units of the gap.
  /// A row that adds less than `negligible` to that is left as it is, which spares half of its time.
  double run(Indices order, double negligible) {
    double distance = 0;
    const double inverse_ridge = 1 / ridge_;
    const auto step = [&](std::size_t n, double product) {
      prefetch<Cache::first>(&rows_[order[std::min(n + 4, order.size() - 1)]]);
      Row& row = rows_[order[n]];
      const double p = wrong_probability(order[n], product + intercept_);
      // Newton's step, with the most curvature that lies between q and p, so that it cannot overshoot.
      const double steepest = std::min(std::max(0.5, std::min(p, row.q)), std::max(p, row.q));
      const double curvature = steepest * (1 - steepest);
      const double feedback = std::abs(row.share) * (row.square * inverse_ridge + intercept_rate_);
      const double change = (p - row.q) / (1 + feedback * curvature);
      const double own_distance = std::abs(row.share) * (p - row.q) * (p - row.q) / (2 * curvature + tiny);
      distance += own_distance;
      if (own_distance < negligible) return 0.0;
      row.q += change;
      imbalance_ += row.share * change;
      intercept_ += intercept_rate_ * row.share * change;
      return row.share * inverse_ridge * change;
    };
    intercept_ += intercept_rate_ * imbalance_;
    const auto unused = [](std::size_t /*n*/) {};
    objective_.matrix().run(RowStream{order, 1, coefficients_, nullptr, unused, step});
    objective_.count_passes(1);
    return distance;
  }

  /// Σ s·q/S
  [[nodiscard]] double mean_error() const {
    double sum = 0;
    for (const Row& row : rows_) sum += std::abs(row.share) * row.q;
    return sum;
  }

  /// The duality gap, Σ s·KL(q‖p)/S, from above. So F is at most this far from its optimum.
  [[nodiscard]] double gap(const RowTable& scores) const {
    double gap = 0;
    double curvature = tiny;
    double weighted_square = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const auto [q, signed_share, square] = rows_[i];
      const double share = std::abs(signed_share);
      const double p = wrong_probability(i, scores[0][i]);
      gap += share * (p - q) * (p - q) / (2 * std::max(std::min(p * (1 - p), q * (1 - q)), tiny));
      curvature += share * p * (1 - p);
      weighted_square += share * p * (1 - p) * square;
    }
    if (!objective_.has_intercept()) return gap;
    // While Σ s·y·q is not 0, the intercept can gain its square over twice the intercept's curvature. That curvature is
    // smallest when the coefficients follow the intercept, and this allows for the most that they can.
    const double hidden = imbalance_ * imbalance_ * (1 + weighted_square / ridge_) / curvature / 2;
    return gap + hidden + 2 * std::sqrt(gap * hidden);
  }

 private:
  struct Row {
    double q = 0;
    /// y·s/S
    double share = 0;
    /// ‖x‖²
    double square = 0;
  };

  [[nodiscard]] double wrong_probability(std::size_t i, double score) const {
    if (!observations_.offsets.empty()) score += observations_.offsets[0][i];
    return 1 / (1 + std::exp(std::min(std::copysign(1.0, rows_[i].share) * score, 700.0)));
  }

  Objective& objective_;
  const Observations& observations_;
  double ridge_;
  double* coefficients_;
  double& intercept_;
  std::vector<Row> rows_;
  /// How far a unit of imbalance moves the intercept, as 1/λ does the coefficients.
  double intercept_rate_ = 0;
  /// Σ s·y·q/S
  double imbalance_ = 0;
};

}  // namespace xlogistic::detail
