#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/hessian/factored_hessian.hpp"
#include "xlogistic/problem/optimality.hpp"

namespace xlogistic::detail {

/// An upper bound on F - F* that holds for any Hessian and any rows. Gradients within rounding of 0 count as 0.
///
/// Take any probabilities q in place of the model's p, and let g(q) be the gradient that they would give. Weak duality
/// (Boyd and Vandenberghe, 2004, chapter 5) says that
///
///     F - F*  ≤  Σᵢ sᵢ·KL(qᵢ‖pᵢ)/S  +  Σⱼ gⱼ(q)²/(2·ridgeⱼ)
///
/// where g is the least subgradient, and must be 0 for a parameter without a ridge. Here q is p after a linearised
/// Newton step in some of the parameters, on some of the rows. That cancels those parameters' gradients. Both sums are
/// then computed from q itself, so a poor choice of rows or a stale Hessian only makes the bound larger.
class DualityGap {
 public:
  /// Stands for a bound that says nothing.
  static constexpr double useless = 1e100;

  /// The step is in `coordinates`, on about `rows` rows, or on all if that is 0.
  DualityGap(Conditioned& whole, const Point& point, Coordinates coordinates, std::size_t rows)
      : whole_(whole), is_covered_(whole.size()) {
    coordinates.for_each_coefficient([&](std::size_t /*index*/, std::size_t j, std::size_t p) {
      is_covered_[p] = 1;
      columns_.push_back(j);
    });
    std::sort(columns_.begin(), columns_.end());
    columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
    if (coordinates.size() == whole.outputs() && !whole.has_intercept()) return;
    if (rows > 0) copy_rows(point, rows);
    curvature_.emplace(part());
    move_to(point, *curvature_);
    hessian_ = FactoredHessian(*curvature_, std::move(coordinates), {});
  }

  /// Whether the step includes a parameter.
  [[nodiscard]] bool covers(std::size_t parameter) const { return is_covered_[parameter] != 0; }
  [[nodiscard]] bool is_singular() const { return hessian_.is_singular(); }

  /// The bound at an evaluated point, which need not be the one that the Hessian was formed at.
  double at(const Point& point) {
    if (!curvature_) return penalty_gap(point, point.gradient);
    Vector step = newton_step(point);
    Curvature now(part());
    move_to(point, now);
    Vector gradient;
    const auto change_probabilities = [&](const Block& block, double& total) {
      curvature_->times_scores(block, &step[whole_.columns() * whole_.outputs()]);
      total += now.divergence(block);
    };
    const double divergence = part().sweep(whole_.outputs(), step.data(), change_probabilities, &gradient);
    add_scaled(whole_.execution(), point.gradient, -1 / whole_.total_weight(), gradient, gradient.data());
    if (!whole_.has_intercept()) std::fill(gradient.end() - whole_.outputs(), gradient.end(), 0.0);
    const double gap = divergence / whole_.total_weight() + penalty_gap(point, gradient);
    return is_finite(gap) ? std::min(gap, useless) : useless;
  }

 private:
  Conditioned& part() { return part_ ? *part_ : whole_; }

  /// The rows are drawn by their influence, class by class, and keep their own weights.
  void copy_rows(const Point& point, std::size_t count) {
    Curvature curvature(whole_);
    curvature.move_to(point);
    const double* sizes = whole_.row_sizes().data();
    const Range all{0, whole_.own_rows()};
    Random random(whole_.ranks().rank());
    RowSample sample;
    for (std::size_t k = 0; k < whole_.outputs(); ++k) {
      double importance = RowSample::total_importance(curvature, {k}, all, sizes);
      whole_.ranks().sum(importance);
      sample.draw(curvature, {k}, all, sizes,
                  importance * static_cast<double>(whole_.outputs()) / static_cast<double>(count), random);
      const auto added = rows_.insert(rows_.end(), sample.rows.begin(), sample.rows.end());
      std::inplace_merge(rows_.begin(), added, rows_.end());
    }
    rows_.erase(std::unique(rows_.begin(), rows_.end()), rows_.end());
    matrix_ = whole_.matrix().select(rows_, all_indices(whole_.columns()));
    observations_.emplace(whole_.observations().select(rows_));
    observations_->total = whole_.total_weight();
    part_.emplace(*matrix_, *observations_, whole_.penalty(), whole_.has_intercept(), whole_.statistics());
    part_->set_aliased(whole_.aliased_columns());
  }

  void move_to(const Point& point, Curvature& curvature) const {
    if (!part_) return curvature.move_to(point);
    Point chosen;
    chosen.scores.reuse(whole_.outputs(), rows_.size());
    for (std::size_t k = 0; k < whole_.outputs(); ++k) {
      for (std::size_t r = 0; r < rows_.size(); ++r) chosen.scores[k][r] = point.scores[k][rows_[r]];
    }
    curvature.move_to(chosen);
  }

  /// H⁻¹g in the covered parameters, and 0 in the others.
  Vector newton_step(const Point& point) {
    const std::size_t outputs = whole_.outputs();
    Vector step(whole_.size());
    const double* intercept_slopes = point.gradient.end() - outputs;
    std::copy_n(intercept_slopes, outputs, step.end() - outputs);
    scan_optimality(whole_, columns_, point.parameters, point.gradient,
                    [&](std::size_t j, std::size_t p, OneSidedSlopes slopes) {
                      if (covers(p))
                        step[p] = slopes.violation() + whole_.statistics(j).mean * intercept_slopes[p - j * outputs];
                    });
    hessian_.solve(step);
    return step;
  }

  /// Σⱼ gⱼ²/(2·ridgeⱼ), leaving out the part of each g that is within the rounding of a gradient.
  [[nodiscard]] double penalty_gap(const Point& point, const Vector& gradient) const {
    const double rounding = objective_rounding * point.value;
    for (std::size_t k = 1; k <= whole_.outputs(); ++k) {
      if (std::abs(gradient[gradient.size() - k]) > rounding) return useless;
    }
    const Indices columns = whole_.movable_columns();
    const auto add_up = [&](Range range, double& total) {
      double sum = 0;
      scan_optimality(whole_, columns.subspan(range.begin, range.size()), point.parameters, gradient,
                      [&](std::size_t j, std::size_t /*parameter*/, OneSidedSlopes slopes) {
                        const double square = slopes.violation() * slopes.violation();
                        if (square <= rounding * rounding * whole_.statistics(j).mean_square) return;
                        const double ridge = whole_.penalty().ridge(j);
                        sum += square < ridge * useless ? square / (2 * ridge) : useless;
                      });
      total = sum;
    };
    return std::min(sum_over_shares(columns.size(), parts_for(whole_.execution(), 4 * whole_.size()), add_up), useless);
  }

  Conditioned& whole_;
  Array<std::uint8_t> is_covered_;
  /// Those with a covered parameter.
  std::vector<std::size_t> columns_;
  // A copy of some rows. All four are empty if the step uses every row.
  std::vector<std::size_t> rows_;
  std::unique_ptr<Matrix> matrix_;
  std::optional<Observations> observations_;
  std::optional<Conditioned> part_;
  /// Where the Hessian was formed. Empty if there is no parameter to step in.
  std::optional<Curvature> curvature_;
  FactoredHessian hessian_;
};

}  // namespace xlogistic::detail
