#pragma once

// Finds the memory of each kind of dense X that users may pass.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <type_traits>

#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/matrix/dense_storage.hpp"
#include "xlogistic/matrix/dense_view.hpp"
#include "xlogistic/matrix/foreign.hpp"

namespace xlogistic::detail {

template <Number Element>
DenseStorage<Element> storage_of(const DenseView<Element>& x) {
  // The stride of a dimension of length 1 can be anything; xtensor makes it 0.
  return {x.data, x.rows, x.columns, x.rows > 1 ? x.row_stride : static_cast<std::ptrdiff_t>(x.columns),
          x.columns > 1 ? x.column_stride : 1};
}

/// Takes sizes and strides in whichever integer types another library uses.
template <Number Element, std::integral Size, std::integral Stride>
DenseStorage<Element> storage_of(const Element* data, Size rows, Size columns, Stride row_stride,
                                 Stride column_stride) {
  return storage_of(DenseView(data, static_cast<std::size_t>(rows), static_cast<std::size_t>(columns),
                              static_cast<std::ptrdiff_t>(row_stride), static_cast<std::ptrdiff_t>(column_stride)));
}

template <Mdspan X>
auto storage_of(const X& x) {
  const auto* first = x.empty() ? x.data_handle() : x.data_handle() + x.mapping()(0, 0);
  return storage_of(first, x.extent(0), x.extent(1), x.stride(0), x.stride(1));
}

template <EigenStrided X>
auto storage_of(const X& x) {
  return storage_of(x.data(), x.rows(), x.cols(), x.rowStride(), x.colStride());
}

/// A lazy expression has no memory to borrow, and would be evaluated again on every pass.
template <EigenExpression X>
  requires(!EigenStrided<X> && EigenStrided<typename X::PlainObject>)
auto storage_of(const X& x) {
  // An evaluated expression may have a fixed size, with an alignment that only its own operator new respects.
  const std::shared_ptr<const typename X::PlainObject> copy = std::make_unique<typename X::PlainObject>(x);
  auto storage = storage_of(*copy);
  storage.owner = copy;
  return storage;
}

/// Whether an xtensor expression with strides fills its memory without gaps, in the given order.
template <Expression E>
bool is_contiguous(const E& x, xt::layout_type order) {
  std::ptrdiff_t expected = 1;
  for (std::size_t n = 0; n < x.dimension(); ++n) {
    const std::size_t axis = order == xt::layout_type::row_major ? x.dimension() - 1 - n : n;
    if (x.shape()[axis] > 1 && x.strides()[axis] != expected) return false;
    expected *= static_cast<std::ptrdiff_t>(x.shape()[axis]);
  }
  return true;
}

/// xtensor's reshape_view has no data(). It reads the expression under it as one flat list, in the order given here.
template <class E>
inline constexpr std::optional<xt::layout_type> flat_order{};
template <class Base, class Shape, xt::layout_type Layout, xt::layout_type Order>
inline constexpr std::optional<xt::layout_type>
    flat_order<xt::xstrided_view<Base, Shape, Layout, xt::detail::flat_adaptor_getter<Base, Order>>>{Order};

/// Whether an xtensor expression's strides can be those of memory.
template <Expression E>
consteval bool may_have_memory() {
  if constexpr (flat_order<E>.has_value()) {
    return may_have_memory<std::remove_cv_t<typename E::xexpression_type>>();
  } else {
    return xt::has_data_interface<E>::value && xt::has_strides<E>::value;
  }
}

/// The address from which the expression's strides count, or null if they do not describe memory.
template <Expression E>
const typename E::value_type* first_element(const E& x) {
  if constexpr (!flat_order<E>.has_value()) {
    return x.data() + x.data_offset();
  } else {
    const auto* base = first_element(x.expression());
    return base != nullptr && is_contiguous(x.expression(), *flat_order<E>) ? base + x.data_offset() : nullptr;
  }
}

template <Expression E>
auto storage_of(const E& x) {
  if (x.dimension() != 2) fail("X must have 2 dimensions (rows × columns), but has ", x.dimension());
  const auto rows = static_cast<std::size_t>(*x.shape().begin());
  const auto columns = static_cast<std::size_t>(*std::next(x.shape().begin()));
  const auto in_memory = [&](const auto& strided) {
    return storage_of(first_element(strided), rows, columns, *strided.strides().begin(),
                      *std::next(strided.strides().begin()));
  };
  if constexpr (may_have_memory<E>() && !flat_order<E>.has_value()) {
    return in_memory(x);
  } else {
    if constexpr (may_have_memory<E>()) {
      if (first_element(x) != nullptr) return in_memory(x);
    }
    // Anything else is lazy, and is evaluated once.
    const auto copy = std::make_shared<Array<std::remove_cv_t<typename E::value_type>>>(rows * columns);
    std::copy(x.template begin<xt::layout_type::row_major>(), x.template end<xt::layout_type::row_major>(),
              copy->data());
    auto storage = storage_of(DenseView(copy->data(), rows, columns));
    storage.owner = copy;
    return storage;
  }
}

template <class T>
concept DenseInput = requires(const T& x) { detail::storage_of(x); };

}  // namespace xlogistic::detail
