#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// Whether a index's curvature beyond the earlier ones' is too small to trust, as that of a nearly repeated column is.
/// `diagonal` is that of the factored Hessian.
inline bool is_weak(const Cholesky& factor, const Vector& diagonal, std::size_t index) {
  const double root = factor.upper()[index][index];
  return diagonal[index] > 1e-200 &&
         (root * root < 1e-11 * diagonal[index] || std::ranges::binary_search(factor.dropped(), index));
}

inline bool has_weak_index(const Cholesky& factor, const Vector& diagonal) {
  for (std::size_t index = 0; index < diagonal.size(); ++index) {
    if (is_weak(factor, diagonal, index)) return true;
  }
  return false;
}

/// The part of Newton's step that the weak indices make, with the others following. Its length means nothing.
/// Empty if none is weak.
inline Vector weak_direction(const Cholesky& factor, const Vector& diagonal, const Vector& slopes) {
  if (!has_weak_index(factor, diagonal)) return {};
  Vector direction = slopes;
  factor.solve_lower(direction.data());
  for (std::size_t index = 0; index < diagonal.size(); ++index)
    direction[index] *= is_weak(factor, diagonal, index) ? -1 : 0;
  for (const std::size_t index : factor.dropped()) direction[index] /= Cholesky::rounding * diagonal[index] + 1e-220;
  factor.solve_upper(direction.data());
  return direction;
}

}  // namespace xlogistic::detail
