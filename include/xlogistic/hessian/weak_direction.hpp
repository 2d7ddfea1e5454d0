#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "xlogistic/matrix/cholesky.hpp"

namespace xlogistic::detail {

/// Whether a slot's curvature beyond the earlier ones' is too small to trust, as that of a nearly repeated column is.
/// `diagonal` is that of the factored Hessian.
inline bool is_weak(const Cholesky& factor, const Vector& diagonal, std::size_t slot) {
  const double root = factor.upper()[slot][slot];
  return diagonal[slot] > 1e-200 &&
         (root * root < 1e-11 * diagonal[slot] || std::ranges::binary_search(factor.dropped(), slot));
}

inline bool has_weak_slot(const Cholesky& factor, const Vector& diagonal) {
  for (std::size_t slot = 0; slot < diagonal.size(); ++slot) {
    if (is_weak(factor, diagonal, slot)) return true;
  }
  return false;
}

/// The part of Newton's step that the weak slots make, with the others following. Its length means nothing.
/// Empty if none is weak.
inline Vector weak_direction(const Cholesky& factor, const Vector& diagonal, const Vector& slopes) {
  if (!has_weak_slot(factor, diagonal)) return {};
  Vector direction = slopes;
  factor.solve_lower(direction.data());
  for (std::size_t slot = 0; slot < diagonal.size(); ++slot)
    direction[slot] *= is_weak(factor, diagonal, slot) ? -1 : 0;
  for (const std::size_t slot : factor.dropped()) direction[slot] /= Cholesky::rounding * diagonal[slot] + 1e-220;
  factor.solve_upper(direction.data());
  return direction;
}

}  // namespace xlogistic::detail
