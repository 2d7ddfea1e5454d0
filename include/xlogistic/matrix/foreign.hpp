#pragma once

// Other libraries' matrices, recognised by their members so that none of their headers is needed.

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "xlogistic/core/number.hpp"

namespace xlogistic::detail {

/// Any Eigen matrix or expression of numbers. PlainObject is the type that can hold its value.
template <class T>
concept EigenExpression = Number<typename T::Scalar> && requires(const T& x) {
  typename T::PlainObject;
  { x.rows() } -> std::integral;
  { x.cols() } -> std::integral;
};

/// A matrix, array, map, block or transpose whose elements are in memory.
template <class T>
concept EigenStrided = EigenExpression<T> && requires(const T& x) {
  { x.rowStride() } -> std::integral;
  { x.colStride() } -> std::integral;
};

/// A sparse matrix, map or run of whole rows or columns whose arrays are in memory. A sparse vector has no offsets.
template <class T>
concept EigenCompressed = EigenExpression<T> && T::IsVectorAtCompileTime == 0 && requires(const T& x) {
  { x.isCompressed() } -> std::same_as<bool>;
  x.valuePtr();
  x.innerIndexPtr();
  x.outerIndexPtr();
};

/// A std::mdspan of rank 2 with a strided layout. An accessor that computes its elements has no lvalue to return.
template <class T>
concept Mdspan = Number<typename T::value_type> && T::rank() == 2 && T::is_always_strided() &&
                 std::is_pointer_v<typename T::data_handle_type> && std::is_lvalue_reference_v<typename T::reference> &&
                 requires(const T& x) { x.data_handle() + x.mapping()(0, 0); };

}  // namespace xlogistic::detail
