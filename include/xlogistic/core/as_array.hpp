#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <type_traits>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/xtensor.hpp"

namespace xlogistic {

/// A Vector as a one-dimensional xtensor array, without a copy: assigning to the array changes the Vector.
template <class V>
  requires std::same_as<std::remove_const_t<V>, Vector>
auto as_array(V& vector) {
  return xt::adapt(vector.data(), vector.size(), xt::no_ownership(), std::array{vector.size()});
}

namespace detail {

template <Expression E>
Vector to_vector(const E& values) {
  if (values.dimension() != 1) fail("an array of parameters must have 1 dimension, but has ", values.dimension());
  Vector vector(values.size());
  auto array = as_array(vector);
  xt::noalias(array) = values;
  return vector;
}

inline xt::xtensor<double, 1> to_array(const Vector& vector) {
  auto array = xt::xtensor<double, 1>::from_shape({vector.size()});
  std::copy(vector.begin(), vector.end(), array.data());
  return array;
}

}  // namespace detail
}  // namespace xlogistic
