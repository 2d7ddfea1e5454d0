#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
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
    std::vector<Products> parts(objective.matrix().parts(covariance.size()),
                                Products(classes_, covariance.size(), objective.execution().simd));
    for_each_row_effects(
        objective.matrix(), outputs_, covariance, parts.size(), [&](std::size_t part, const RowEffects& effects) {
          const double weight = objective.observations().weight(effects.row()) / objective.total_weight();
          if (weight > 0) parts[part].add_row(curvature, effects, weight);
        });
    // M, and then how each direction changes it: diag(c) - c·pᵀ - p·cᵀ. A row of M sums to 0, which gives its diagonal.
    means_ = Vector((covariance.size() + 1) * classes_ * classes_);
    for (Products& part : parts) {
      const RowTable& sums = part.finish();
      for (std::size_t row = 0; row < means_.size() / classes_; ++row) {
        const std::size_t k = row % classes_;
        for (std::size_t l = 0; l < classes_; ++l) {
          const double edge = l == k ? 0 : sums[l][row] + (row < classes_ ? 0 : sums[k][row - k + l]);
          means_[row * classes_ + l] -= edge;
          means_[row * classes_ + k] += edge;
        }
      }
    }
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
  /// One thread's Σ weight·p·cᵀ, where c is p itself and then each direction's change of p. Rows wait in a batch, so
  /// that the sum is a product of matrices.
  class Products {
   public:
    Products(std::size_t classes, std::size_t directions, Simd simd)
        : classes_(classes),
          length_((directions + 1) * classes),
          simd_(simd),
          probabilities_(batch * classes),
          changes_(batch, length_),
          sums_(classes, length_) {}

    void add_row(const Curvature& curvature, const RowEffects& effects, double weight) {
      double* p = &probabilities_[filled_ * classes_];
      double* c = changes_[filled_];
      for (std::size_t k = 0; k < classes_; ++k) {
        p[k] = curvature.of_class(k)[effects.row()];
        *c++ = weight * p[k];
      }
      for (std::size_t r = 0; r < effects.directions(); ++r) {
        double mean = 0;
        for (std::size_t k = 0; k < classes_; ++k) mean += p[k] * effects.on_class(r, k);
        for (std::size_t k = 0; k < classes_; ++k) *c++ = weight * p[k] * (effects.on_class(r, k) - mean);
      }
      if (++filled_ == batch) finish();
    }

    const RowTable& finish() {
      const std::size_t depth = std::exchange(filled_, 0);
      Product<double>{{probabilities_.data(), 1, classes_}, classes_, changes_.from(0), depth, length_, sums_.from(0)}
          .run(simd_);
      return sums_;
    }

   private:
    static constexpr std::size_t batch = 32;

    std::size_t classes_;
    std::size_t length_;
    Simd simd_;
    std::size_t filled_ = 0;
    Vector probabilities_;
    RowTable changes_;
    RowTable sums_;
  };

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
