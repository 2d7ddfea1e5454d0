#pragma once

#include <cstddef>
#include <utility>

#include "xlogistic/hessian/damping.hpp"
#include "xlogistic/hessian/hessian.hpp"
#include "xlogistic/hessian/weak_direction.hpp"
#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// The Hessian of a smooth objective, ready to solve with: over all outputs, or one output's diagonal block.
class FactoredHessian {
 public:
  FactoredHessian() = default;

  /// Over all outputs. `damped_at`, unless null, is the point whose damping() to add.
  FactoredHessian(const Curvature& curvature, const HessianOptions& options, const Point* damped_at = nullptr)
      : coordinates_(curvature.objective()) {
    const Conditioned& objective = curvature.objective();
    for (std::size_t k = 0; k < objective.outputs(); ++k) coordinates_.add(k, objective.movable_columns());
    Symmetric matrix = HessianBuilder(curvature, coordinates_, options).build();
    if (damped_at != nullptr) add_to_diagonal(matrix, damping(objective, coordinates_, *damped_at));
    factor(objective, std::move(matrix), options.rough);
  }

  /// From the loss's Hessian over `coordinates`.
  FactoredHessian(const Conditioned& objective, Coordinates coordinates, Symmetric matrix, bool rough)
      : coordinates_(std::move(coordinates)) {
    factor(objective, std::move(matrix), rough);
  }

  /// Whether some direction's curvature was lost in rounding.
  [[nodiscard]] bool is_singular() const { return factor_.is_singular(); }
  /// Whether solving leaves such a direction out.
  [[nodiscard]] bool is_blind() const { return !factor_.dropped().empty(); }

  /// Whether some direction's curvature was lost, or nearly.
  [[nodiscard]] bool is_weak() const { return is_singular() || has_weak_slot(factor_, diagonal_); }

  /// Replaces v's entries for these coordinates by those of H⁻¹v.
  void solve(Vector& v) {
    coordinates_.gather(v, slots_.data());
    factor_.solve(slots_.data());
    coordinates_.scatter(slots_.data(), v);
  }

  /// See weak_direction(). Empty if there is none.
  Vector weak_step(const Vector& gradient) {
    coordinates_.gather(gradient, slots_.data());
    const Vector slots = weak_direction(factor_, diagonal_, slots_);
    if (slots.empty()) return {};
    Vector step(gradient.size());
    coordinates_.scatter(slots.data(), step);
    return step;
  }

 private:
  void factor(const Conditioned& objective, Symmetric matrix, bool rough) {
    coordinates_.for_each_coefficient([&](std::size_t slot, std::size_t j, std::size_t /*parameter*/) {
      matrix[slot][slot] += objective.penalty().ridge(j);
    });
    if (coordinates_.groups().size() > 1) pin_flat_directions(matrix, objective.penalty());
    const double noise = rough && !objective.matrix().is_sparse() ? 5e-7 : Cholesky::rounding;
    // Under a penalty every direction has some curvature, however little of it survives rounding.
    const auto remedy = objective.can_separate() ? Cholesky::Remedy::drop : Cholesky::Remedy::stiffen;
    diagonal_ = Vector(matrix.size());
    for (std::size_t slot = 0; slot < matrix.size(); ++slot) diagonal_[slot] = matrix[slot][slot];
    factor_ = Cholesky(std::move(matrix), objective.execution().simd, noise, remedy);
    slots_ = Vector(coordinates_.size());
  }

  /// Softmax is flat along "the same for every class". Steps are centred across classes afterwards, so any curvature
  /// that way will do, as long as it is not lost in rounding: the ridge's is taken out, and one class is pinned
  /// instead.
  void pin_flat_directions(Symmetric& matrix, const Penalty& penalty) const {
    const std::vector<std::size_t>& columns = coordinates_.groups()[0].columns;
    const std::size_t width = columns.size() + 1;
    for (std::size_t c = 0; c < width; ++c) {
      const double mean_ridge =
          c == 0 ? 0 : penalty.ridge(columns[c - 1]) / static_cast<double>(coordinates_.groups().size());
      std::size_t stiffest = c;
      for (std::size_t slot = c; slot < matrix.size(); slot += width) {
        for (std::size_t other = slot; other < matrix.size(); other += width) matrix[slot][other] -= mean_ridge;
        if (matrix[slot][slot] > matrix[stiffest][stiffest]) stiffest = slot;
      }
      matrix[stiffest][stiffest] *= 2;
    }
  }

  Coordinates coordinates_;
  Cholesky factor_;
  Vector diagonal_;
  Vector slots_;
};

}  // namespace xlogistic::detail
