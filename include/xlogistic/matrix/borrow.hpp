#pragma once

// From what users pass as X to a Matrix.

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/matrix/dense.hpp"
#include "xlogistic/matrix/sparse.hpp"

namespace xlogistic {

/// X times a factor, with X left as it is: image bytes stay bytes.
/// `Held` is a reference to a named expression, or a temporary one itself.
template <class Held>
  requires Expression<std::remove_cvref_t<Held>>
struct Scaled {
  Held values;
  double factor;
};

template <class E>
  requires Expression<std::remove_cvref_t<E>>
Scaled<E> scaled(E&& values, double factor) {
  return {std::forward<E>(values), factor};
}

namespace detail {

template <Number Element>
std::unique_ptr<Matrix> dense_matrix(DenseStorage<Element> storage, Execution execution) {
  return std::make_unique<DenseMatrix<Element>>(std::move(storage), execution);
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> sparse_matrix(const CsrView<Value, Index>& x, Execution execution) {
  return std::make_unique<SparseMatrix<Value, Index>>(x, execution);
}

// The usual element types are part of the compiled engine. Any other is compiled where it is used.
#define XLOGISTIC_USUAL_MATRICES(prefix)                                                                  \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<double>, Execution);                  \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<float>, Execution);                   \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<std::uint8_t>, Execution);            \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<double, std::int32_t>&, Execution); \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<double, std::int64_t>&, Execution); \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<float, std::int32_t>&, Execution);  \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<float, std::int64_t>&, Execution)

#ifndef XLOGISTIC_WITH_ENGINE
XLOGISTIC_USUAL_MATRICES(extern);
#elif defined(XLOGISTIC_IMPLEMENTATION)
XLOGISTIC_USUAL_MATRICES();
#endif

template <class E>
concept Strided = Expression<E> && xt::has_data_interface<E>::value && xt::has_strides<E>::value;

template <class Held, Expression E = std::remove_cvref_t<Held>>
std::unique_ptr<Matrix> borrow(const Scaled<Held>& scaled, Execution execution) {
  using Element = std::remove_cv_t<typename E::value_type>;
  const E& x = scaled.values;
  if (x.dimension() != 2) fail("X must have 2 dimensions (rows × columns), but has ", x.dimension());
  if (!is_finite(scaled.factor)) fail("the factor of a scaled X must be finite, but is ", scaled.factor);
  const auto rows = static_cast<std::size_t>(*x.shape().begin());
  const auto columns = static_cast<std::size_t>(*std::next(x.shape().begin()));
  DenseStorage<Element> storage{nullptr, rows, columns, static_cast<std::ptrdiff_t>(columns), 1, scaled.factor};
  if constexpr (Strided<E>) {
    storage.data = x.data() + x.data_offset();
    // xtensor gives a dimension of length 1 the stride 0.
    if (rows > 1) storage.row_stride = *x.strides().begin();
    if (columns > 1) storage.column_stride = *std::next(x.strides().begin());
  } else {
    // A lazy expression has no storage to borrow, and would be evaluated again on every pass.
    const auto copy = std::make_shared<Array<Element>>(rows * columns);
    std::copy(x.template begin<xt::layout_type::row_major>(), x.template end<xt::layout_type::row_major>(),
              copy->data());
    storage.data = copy->data();
    storage.owner = copy;
  }
  return dense_matrix(std::move(storage), resolved(execution));
}

template <Expression E>
std::unique_ptr<Matrix> borrow(const E& x, Execution execution) {
  return borrow(Scaled<const E&>{x, 1}, execution);
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> borrow(const CsrView<Value, Index>& x, Execution execution) {
  auto matrix = sparse_matrix(x, resolved(execution));
  // The check is quick, and a stream's batch should not wait for a thread that it otherwise has no use for.
  run_shares(x.rows(), parts_for(matrix->execution(), matrix->stored() / 4),
             [&](std::size_t /*part*/, Range rows) { x.check_indices(rows.begin, rows.end); });
  return matrix;
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> borrow(const CsrMatrix<Value, Index>& x, Execution execution) {
  return borrow(x.view(), execution);
}

/// For a matrix whose storage is chosen at run time, as a file's is.
template <class X>
  requires requires { typename X::Storages; }
std::unique_ptr<Matrix> borrow(const X& x, Execution execution) {
  return x.visit([&](const auto& stored) { return borrow(stored, execution); });
}

}  // namespace detail

/// What can be passed as X: a 2-D xtensor expression, `scaled(...)` of one, a CsrView, a CsrMatrix or a DataMatrix.
template <class T>
concept Features = requires(const T& x) { detail::borrow(x, Execution{}); };

}  // namespace xlogistic
