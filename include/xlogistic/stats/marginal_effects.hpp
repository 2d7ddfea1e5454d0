#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/stats/contrasts.hpp"
#include "xlogistic/stats/row_effects.hpp"

namespace xlogistic::detail {

/// The mean over the rows of ∂pₖ/∂xⱼ = Σₗ Mₖₗ·wⱼₗ, with M = diag(p) - p·pᵀ, and its error by the delta method.
class MarginalEffects {
 public:
  /// `covariance` is in the objective's own coordinates.
  MarginalEffects(Conditioned& objective, const Point& best, const Directions& covariance)
      : outputs_(objective.outputs()), classes_(objective.family().classes()) {
    Curvature curvature(objective);
    curvature.move_to(best);
    const std::size_t square = classes_ * classes_;
    // For each thread: M, how each direction changes it, and room for one row's changes of p.
    std::vector<Vector> sums(objective.matrix().parts(covariance.size()),
                             Vector((covariance.size() + 1) * square + classes_));
    for_each_row_effects(
        objective.matrix(), outputs_, covariance, sums.size(), [&](std::size_t part, const RowEffects& effects) {
          const double weight = objective.observations().weight(effects.row()) / objective.total_weight();
          if (weight > 0) add_row(curvature, effects, weight, sums[part]);
        });
    means_ = std::move(sums[0]);
    for (std::size_t part = 1; part < sums.size(); ++part)
      add_scaled(objective.execution(), means_, 1, sums[part], means_.data());
    objective.ranks().sum(means_);
  }

  [[nodiscard]] double effect(const Vector& parameters, std::size_t j, std::size_t k) const {
    return times(0, parameters, j, k);
  }

  /// The parameters and the covariance may be in any units.
  [[nodiscard]] double error(const Vector& parameters, const Directions& covariance, std::size_t j,
                             std::size_t k) const {
    return length_of(covariance.size(),
                     [&](std::size_t r) { return times(0, covariance[r], j, k) + times(r + 1, parameters, j, k); });
  }

 private:
  void add_row(const Curvature& curvature, const RowEffects& effects, double weight, Vector& sums) const {
    const auto p = [&](std::size_t k) { return curvature.of_class(k)[effects.row()]; };
    double* changes = sums.end() - classes_;
    for (std::size_t kl = 0; kl < classes_ * classes_; ++kl) {
      sums[kl] += weight * p(kl / classes_) * ((kl / classes_ == kl % classes_ ? 1 : 0) - p(kl % classes_));
    }
    for (std::size_t r = 0; r < effects.directions(); ++r) {
      double mean = 0;
      for (std::size_t k = 0; k < classes_; ++k) mean += p(k) * effects.on_class(r, k);
      for (std::size_t k = 0; k < classes_; ++k) changes[k] = weight * p(k) * (effects.on_class(r, k) - mean);
      double* matrix = &sums[(r + 1) * classes_ * classes_];
      for (std::size_t k = 0; k < classes_; ++k) {
        matrix[k * classes_ + k] += changes[k];
        for (std::size_t l = 0; l < classes_; ++l) matrix[k * classes_ + l] -= changes[k] * p(l) + p(k) * changes[l];
      }
    }
  }

  /// Row k of the n-th mean matrix, times column j's coefficients.
  [[nodiscard]] double times(std::size_t n, const Vector& parameters, std::size_t j, std::size_t k) const {
    double sum = 0;
    for (std::size_t l = 0; l < classes_; ++l)
      sum += means_[(n * classes_ + k) * classes_ + l] * class_coefficient(parameters, outputs_, j, l);
    return sum;
  }

  std::size_t outputs_;
  std::size_t classes_;
  Vector means_;
};

}  // namespace xlogistic::detail
