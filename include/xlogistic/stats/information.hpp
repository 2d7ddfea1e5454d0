#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/hessian/hessian.hpp"
#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// Steps in the parameters. A covariance is kept as such a list, V = Σ v·vᵀ: then the error of anything linear is the
/// length of what the steps do to it, in any units and with no matrix to cancel in.
using Directions = std::vector<Vector>;

/// Fisher's information at a point, divided by the total weight. A softmax has its first class held at 0.
class Information {
 public:
  Information(Conditioned& objective, const Point& point) : coordinates_(objective), size_(objective.size()) {
    Curvature curvature(objective);
    curvature.move_to(point);
    for (std::size_t k = 0; k < objective.outputs(); ++k) coordinates_.add(k, objective.movable_columns());
    Symmetric matrix = HessianBuilder(curvature, coordinates_, {}).build();
    const std::size_t width = objective.movable_columns().size() + 1;
    for (std::size_t slot = 0; slot < matrix.size(); ++slot) {
      const bool is_held =
          (objective.outputs() > 1 && slot < width) || (slot % width == 0 && !objective.has_intercept());
      if (is_held) matrix.isolate(slot);
      is_estimated_.push_back(!is_held);
    }
    factor_ = Cholesky(std::move(matrix), objective.execution().simd);
  }

  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] bool is_singular() const { return factor_.is_singular(); }
  [[nodiscard]] double log_determinant() const { return factor_.log_determinant(); }

  /// The inverse times a gradient.
  [[nodiscard]] Vector solve(const Vector& gradient) const {
    Vector slots(coordinates_.size());
    coordinates_.gather(gradient, slots.data());
    return solve_slots(std::move(slots));
  }

  /// The same for a gradient that is already in the slots.
  [[nodiscard]] Vector solve_slots(Vector slots) const {
    for (std::size_t slot = 0; slot < slots.size(); ++slot) slots[slot] = is_estimated_[slot] ? slots[slot] : 0;
    factor_.solve(slots.data());
    return as_step(slots);
  }

  /// The inverse, times scale².
  [[nodiscard]] Directions inverse(double scale) const {
    const Symmetric root = factor_.inverse_of_transpose();
    Directions result;
    Vector slots(coordinates_.size());
    for (std::size_t slot = 0; slot < coordinates_.size(); ++slot) {
      if (!is_estimated_[slot] || std::ranges::binary_search(factor_.dropped(), slot)) continue;
      for (std::size_t j = 0; j <= slot; ++j) slots[j] = scale * root[slot][j];
      result.push_back(as_step(slots));
    }
    return result;
  }

  /// A basis of the steps that change no margin that has any curvature.
  [[nodiscard]] Directions flat_directions() const {
    Directions result;
    Vector slots(coordinates_.size());
    for (const std::size_t slot : factor_.dropped()) {
      factor_.dependency(slot, slots.data());
      result.push_back(as_step(slots));
    }
    return result;
  }

 private:
  [[nodiscard]] Vector as_step(const Vector& slots) const {
    Vector step(size_);
    coordinates_.scatter(slots.data(), step);
    return step;
  }

  Coordinates coordinates_;
  std::size_t size_;
  std::vector<bool> is_estimated_;
  Cholesky factor_;
};

}  // namespace xlogistic::detail
