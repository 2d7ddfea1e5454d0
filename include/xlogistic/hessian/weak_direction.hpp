#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include "xlogistic/matrix/cholesky.hpp"
#include "xlogistic/objective/rounding.hpp"

namespace xlogistic::detail {

/// Whether the curvature that an index has beyond the earlier ones is too small to trust, as that of a nearly repeated
/// column is. `diagonal` is that of the factored Hessian.
inline bool is_weak(const Cholesky& factor, const Vector& diagonal, std::size_t index) {
  // A pivot this small beside its diagonal has only about three digits that are not rounding.
  constexpr double few_digits = 1000 * Cholesky::rounding;
  const double root = factor.upper()[index][index];
  return diagonal[index] > tiny &&
         (root * root < few_digits * diagonal[index] || std::ranges::binary_search(factor.dropped(), index));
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
  for (const std::size_t index : factor.dropped()) direction[index] /= Cholesky::rounding * (diagonal[index] + tiny);
  factor.solve_upper(direction.data());
  return direction;
}

}  // namespace xlogistic::detail
