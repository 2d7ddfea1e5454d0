#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>

#include "xlogistic/core/array.hpp"

namespace xlogistic::detail {

/// √Σ x², at any scale.
template <std::invocable<std::size_t> Part>
double length_of(std::size_t count, const Part& part) {
  double length = 0;
  for (std::size_t r = 0; r < count; ++r) length = std::hypot(length, part(r));
  return length;
}

/// A class's coefficient of column j. Of two classes, the first has none.
inline double class_coefficient(const Vector& parameters, std::size_t outputs, std::size_t j, std::size_t k) {
  if (outputs == 1) return k == 0 ? 0 : parameters[j];
  return parameters[j * outputs + k];
}

}  // namespace xlogistic::detail
