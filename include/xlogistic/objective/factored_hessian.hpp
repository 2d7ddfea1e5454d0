#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "xlogistic/matrix/cholesky.hpp"
#include "xlogistic/objective/hessian.hpp"

namespace xlogistic::detail {

/// The Hessian of a smooth objective, ready to solve with: over all outputs, or one output's diagonal block.
class FactoredHessian {
 public:
  FactoredHessian() = default;

  FactoredHessian(const Curvature& curvature, const HessianOptions& options,
                  std::optional<std::size_t> only_output = {})
      : coordinates_(curvature.objective()) {
    const Conditioned& objective = curvature.objective();
    for (std::size_t k = 0; k < objective.outputs(); ++k) {
      if (only_output.value_or(k) == k) coordinates_.add(k, objective.movable_columns());
    }
    Symmetric matrix = HessianBuilder(curvature, coordinates_, options).build();
    coordinates_.for_each_coefficient([&](std::size_t slot, std::size_t j, std::size_t /*parameter*/) {
      matrix[slot][slot] += objective.penalty().ridge(j);
    });
    if (coordinates_.groups().size() > 1) fill_flat_directions(matrix);
    const bool rough = options.rough && !objective.matrix().is_sparse();
    factor_ = Cholesky(std::move(matrix), objective.execution().simd, rough ? 5e-7 : Cholesky::rounding);
    slots_ = Vector(coordinates_.size());
  }

  /// Whether some direction's curvature was lost in rounding. Solving leaves such directions out.
  [[nodiscard]] bool is_singular() const { return !factor_.dropped().empty(); }

  /// Replaces v's entries for these coordinates by those of H⁻¹v.
  void solve(Vector& v) {
    coordinates_.gather(v, slots_.data());
    factor_.solve(slots_.data());
    coordinates_.scatter(slots_.data(), v);
  }

 private:
  /// Softmax is flat along "the same for every class". Gradients have no part that way, so giving it curvature
  /// changes no step and makes the matrix regular.
  void fill_flat_directions(Symmetric& matrix) const {
    const std::size_t outputs = coordinates_.groups().size();
    const std::size_t width = matrix.size() / outputs;
    for (std::size_t c = 0; c < width; ++c) {
      // The smallest class's, so that no class's own curvature is drowned.
      double fill = matrix[c][c];
      for (std::size_t slot = c; slot < matrix.size(); slot += width) fill = std::min(fill, matrix[slot][slot]);
      for (std::size_t slot = c; slot < matrix.size(); slot += width) {
        for (std::size_t other = slot; other < matrix.size(); other += width) matrix[slot][other] += fill;
      }
    }
  }

  Coordinates coordinates_;
  Cholesky factor_;
  Vector slots_;
};

}  // namespace xlogistic::detail
