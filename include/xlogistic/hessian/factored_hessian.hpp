#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/hessian/damping.hpp"
#include "xlogistic/hessian/hessian.hpp"
#include "xlogistic/hessian/weak_direction.hpp"
#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// The Hessian of the loss and the ridge over some coordinates, ready to solve with.
class FactoredHessian {
 public:
  FactoredHessian() = default;

  /// `damped_at`, unless null, is the point whose damping() to add.
  FactoredHessian(const Curvature& curvature, Coordinates coordinates, const HessianOptions& options,
                  const Point* damped_at = nullptr)
      : coordinates_(std::move(coordinates)) {
    Symmetric matrix = HessianBuilder(curvature, coordinates_, options).build();
    if (damped_at != nullptr) add_to_diagonal(matrix, damping(curvature.objective(), coordinates_, *damped_at));
    factor(curvature.objective(), std::move(matrix), options.in_single_precision);
  }

  /// From the loss's Hessian over `coordinates`.
  FactoredHessian(const Conditioned& objective, Coordinates coordinates, Symmetric matrix, bool in_single_precision)
      : coordinates_(std::move(coordinates)) {
    factor(objective, std::move(matrix), in_single_precision);
  }

  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  /// Whether some direction's curvature was lost in rounding.
  [[nodiscard]] bool is_singular() const { return factor_.is_singular(); }
  /// Whether solving leaves such a direction out.
  [[nodiscard]] bool drops_a_direction() const { return !factor_.dropped().empty(); }

  /// Replaces v's entries for these coordinates by those of H⁻¹v.
  void solve(Vector& v) {
    coordinates_.gather(v, scratch_.data());
    factor_.solve(scratch_.data());
    coordinates_.scatter(scratch_.data(), v);
  }

  /// See weak_direction.hpp. Empty if there is none.
  Vector weak_direction(const Vector& gradient) {
    coordinates_.gather(gradient, scratch_.data());
    const Vector in_coordinates = detail::weak_direction(factor_, diagonal_, scratch_);
    if (in_coordinates.empty()) return {};
    Vector direction(gradient.size());
    coordinates_.scatter(in_coordinates.data(), direction);
    return direction;
  }

 private:
  void factor(const Conditioned& objective, Symmetric matrix, bool in_single_precision) {
    coordinates_.for_each_coefficient([&](std::size_t index, std::size_t j, std::size_t /*parameter*/) {
      matrix[index][index] += objective.penalty().ridge(j);
    });
    if (coordinates_.groups().size() > 1) pin_flat_directions(matrix, objective.penalty());
    constexpr double single_precision_rounding = 5e-7;
    // Under a penalty every direction has some curvature, however little of it survives rounding.
    const auto remedy = objective.can_separate() ? Cholesky::Remedy::drop : Cholesky::Remedy::stiffen;
    diagonal_ = Vector(matrix.size());
    for (std::size_t index = 0; index < matrix.size(); ++index) diagonal_[index] = matrix[index][index];
    factor_ = Cholesky(std::move(matrix), objective.execution().simd,
                       in_single_precision ? single_precision_rounding : Cholesky::rounding, remedy);
    scratch_ = Vector(coordinates_.size());
  }

  /// The intercepts have a flat direction. So does each column under a smooth penalty, once the ridge's curvature that
  /// way is taken out: a weak ridge would be lost in rounding, and steps are centred across the classes anyway.
  void pin_flat_directions(Symmetric& matrix, const Penalty& penalty) const {
    const std::vector<std::size_t>& columns = coordinates_.groups()[0].columns;
    std::vector<std::size_t> indices = coordinates_.intercepts();
    pin_flat_direction(matrix, indices);
    for (std::size_t c = 0; penalty.is_smooth() && c < columns.size(); ++c) {
      for (std::size_t& index : indices) ++index;
      const double mean_ridge = penalty.ridge(columns[c]) / static_cast<double>(indices.size());
      for (std::size_t k = 0; k < indices.size(); ++k) {
        for (std::size_t l = k; l < indices.size(); ++l) matrix[indices[k]][indices[l]] -= mean_ridge;
      }
      pin_flat_direction(matrix, indices);
    }
  }

  Coordinates coordinates_;
  Cholesky factor_;
  Vector diagonal_;
  Vector scratch_;
};

}  // namespace xlogistic::detail
