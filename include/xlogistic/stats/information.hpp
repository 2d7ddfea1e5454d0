#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/hessian/hessian.hpp"
#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// Steps in the parameters. A covariance is kept as such a list, V = Σ v·vᵀ. The standard error of a linear function f
/// is then √Σ f(v)², which holds in any units and sums only positive terms.
using Directions = std::vector<Vector>;

/// Fisher's information at a point, divided by the total weight. A softmax's pinned parameters have no variance, and
/// are left out.
class Information {
 public:
  /// `held`, unless empty, lists the ascending indices to leave out instead of the pinned ones. `noise` is the share of
  /// a pivot that may be rounding.
  Information(Conditioned& objective, const Point& point, Indices held = {}, double noise = Cholesky::rounding)
      : coordinates_(Coordinates::all(objective)), size_(objective.size()) {
    Curvature curvature(objective);
    curvature.move_to(point);
    Symmetric matrix = HessianBuilder(curvature, coordinates_, {}).build();
    const std::size_t width = objective.movable_columns().size() + 1;
    if (held.empty()) held = pinned_ = pin_each_column(matrix);
    for (std::size_t index = 0; index < matrix.size(); ++index) {
      if ((index % width == 0 && !objective.has_intercept()) || std::ranges::binary_search(held, index)) continue;
      (matrix[index][index] > 0 ? estimated_ : empty_).push_back(index);
    }
    if (estimated_.size() < matrix.size()) matrix = restricted(matrix);
    factor_ = Cholesky(std::move(matrix), objective.execution().simd, noise);
  }

  [[nodiscard]] const Coordinates& coordinates() const { return coordinates_; }
  [[nodiscard]] bool is_singular() const { return factor_.is_singular() || !empty_.empty(); }
  [[nodiscard]] double log_determinant() const { return factor_.log_determinant(); }

  /// The inverse times a gradient.
  [[nodiscard]] Vector solve(const Vector& gradient) const {
    Vector entries(coordinates_.size());
    coordinates_.gather(gradient, entries.data());
    return solve_in_coordinates(std::move(entries));
  }

  /// The same for a gradient that is already in the coordinates.
  [[nodiscard]] Vector solve_in_coordinates(Vector entries) const {
    // The factor's rows are a subsequence of the coordinates, so they can be gathered in place.
    for (std::size_t row = 0; row < estimated_.size(); ++row) entries[row] = entries[estimated_[row]];
    factor_.solve(entries.data());
    return as_step(entries);
  }

  /// The inverse, times scale².
  [[nodiscard]] Directions inverse(double scale) const {
    const Symmetric root = factor_.inverse_of_transpose();
    Directions result;
    Vector values(estimated_.size());
    for (std::size_t row = 0; row < estimated_.size(); ++row) {
      if (std::ranges::binary_search(factor_.dropped(), row)) continue;
      for (std::size_t j = 0; j <= row; ++j) values[j] = scale * root[row][j];
      result.push_back(as_step(values));
    }
    return result;
  }

  /// A basis of the steps that change no margin that has any curvature, and no held index.
  [[nodiscard]] Directions flat_directions() const {
    Directions result;
    for (const std::size_t index : empty_) {
      Vector entries(coordinates_.size());
      entries[index] = 1;
      coordinates_.scatter(entries.data(), result.emplace_back(size_));
    }
    Vector values(estimated_.size());
    for (const std::size_t row : factor_.dropped()) {
      factor_.dependency(row, values.data());
      result.push_back(as_step(values));
    }
    return result;
  }

  /// The pinned indices and one for each flat direction, ascending. With these held, no flat direction is left.
  [[nodiscard]] std::vector<std::size_t> flat_indices() const {
    std::vector<std::size_t> result = empty_;
    result.insert(result.end(), pinned_.begin(), pinned_.end());
    for (const std::size_t row : factor_.dropped()) result.push_back(estimated_[row]);
    std::sort(result.begin(), result.end());
    return result;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> pin_each_column(Symmetric& matrix) const {
    std::vector<std::size_t> pinned;
    std::vector<std::size_t> indices = coordinates_.intercepts();
    for (std::size_t c = 0; c <= coordinates_.groups()[0].columns.size(); ++c) {
      if (const std::optional<std::size_t> index = pin_flat_direction(matrix, indices)) pinned.push_back(*index);
      for (std::size_t& index : indices) ++index;
    }
    std::sort(pinned.begin(), pinned.end());
    return pinned;
  }

  [[nodiscard]] Symmetric restricted(const Symmetric& matrix) const {
    Symmetric part(estimated_.size());
    for (std::size_t a = 0; a < estimated_.size(); ++a) {
      for (std::size_t b = a; b < estimated_.size(); ++b) part[a][b] = matrix[estimated_[a]][estimated_[b]];
    }
    return part;
  }

  /// From one value for each row of the factor.
  [[nodiscard]] Vector as_step(const Vector& values) const {
    Vector entries(coordinates_.size());
    for (std::size_t row = 0; row < estimated_.size(); ++row) entries[estimated_[row]] = values[row];
    Vector step(size_);
    coordinates_.scatter(entries.data(), step);
    return step;
  }

  Coordinates coordinates_;
  std::size_t size_;
  /// The index behind each row of the factor.
  std::vector<std::size_t> estimated_;
  /// Indices with no curvature at all, which need not be factorised to be found flat.
  std::vector<std::size_t> empty_;
  std::vector<std::size_t> pinned_;
  Cholesky factor_;
};

}  // namespace xlogistic::detail
