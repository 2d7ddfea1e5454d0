#pragma once

// From what users pass as X to a Matrix.

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/matrix/dense_input.hpp"
#include "xlogistic/matrix/make_matrix.hpp"
#include "xlogistic/matrix/sparse_columns.hpp"

namespace xlogistic {

/// A dense X times a factor, with X left as it is: image bytes stay bytes.
/// `Held` is a reference to a named matrix, or a temporary one itself.
template <class Held>
  requires detail::DenseInput<std::remove_cvref_t<Held>>
struct Scaled {
  Held values;
  double factor;
};

template <class X>
  requires detail::DenseInput<std::remove_cvref_t<X>>
Scaled<X> scaled(X&& values, double factor) {
  return {std::forward<X>(values), factor};
}

namespace detail {

template <DenseInput X>
std::unique_ptr<Matrix> borrow(const X& x, Execution execution) {
  return dense_matrix(storage_of(x), resolved(execution));
}

template <class Held>
std::unique_ptr<Matrix> borrow(const Scaled<Held>& scaled, Execution execution) {
  if (!is_finite(scaled.factor)) fail("the factor of a scaled X must be finite, but is ", scaled.factor);
  auto storage = storage_of(scaled.values);
  storage.scale = scaled.factor;
  return dense_matrix(std::move(storage), resolved(execution));
}

/// Throws unless the indices are valid. Returns whether they ascend within every row.
template <Number Value, std::integral Index>
bool check_indices(const CsrView<Value, Index>& x, const Execution& execution) {
  // A stream's batch should not wait for a thread that it has no other use for, and the check is quick.
  constexpr std::size_t checks_per_multiply_add = 4;
  std::atomic<bool> all_ascend = true;
  run_shares(x.rows(), parts_for(execution, x.values().size() / checks_per_multiply_add),
             [&](std::size_t /*part*/, Range rows) {
               if (!x.check_indices(rows.begin, rows.end)) all_ascend = false;
             });
  return all_ascend;
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> borrow(const CsrView<Value, Index>& x, Execution execution, Owner owner = {}) {
  execution = resolved(execution);
  check_indices(x, execution);
  return sparse_matrix(x, execution, std::move(owner));
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> borrow(const CsrMatrix<Value, Index>& x, Execution execution) {
  return borrow(x.view(), execution);
}

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> borrow(const CscView<Value, Index>& x, Execution execution, Owner owner = {}) {
  execution = resolved(execution);
  if (check_indices(x.transpose(), execution)) return sparse_columns(x, execution, std::move(owner));
  return sparse_matrix(transposed<WideIndex<Index>>(x.transpose()), execution);
}

/// For an Eigen matrix that is compressed.
template <EigenCompressed X>
std::unique_ptr<Matrix> borrow_compressed(const X& x, Execution execution, Owner owner) {
  using Index = typename X::StorageIndex;
  using Value = std::remove_cv_t<typename X::Scalar>;
  using View = std::conditional_t<X::IsRowMajor != 0, CsrView<Value, Index>, CscView<Value, Index>>;
  std::span<const Index> offsets(x.outerIndexPtr(), static_cast<std::size_t>(x.outerSize()) + 1);
  const Index first = offsets.front();
  if (first != 0) {
    // A block has the offsets of the whole matrix.
    const auto own = std::make_shared<std::vector<Index>>(offsets.begin(), offsets.end());
    for (Index& offset : *own) offset = static_cast<Index>(offset - first);
    offsets = *own;
    owner = own;
  }
  const auto count = static_cast<std::size_t>(offsets.back());
  return borrow(View(static_cast<std::size_t>(x.rows()), static_cast<std::size_t>(x.cols()),
                     {x.valuePtr() + first, count}, {x.innerIndexPtr() + first, count}, offsets),
                execution, std::move(owner));
}

/// A lazy expression has no arrays to borrow, and after insert() the arrays have gaps. Both are copied.
template <EigenExpression X>
  requires EigenCompressed<typename X::PlainObject>
std::unique_ptr<Matrix> borrow(const X& x, Execution execution) {
  if constexpr (EigenCompressed<X>) {
    if (x.isCompressed()) return borrow_compressed(x, execution, {});
  }
  const auto copy = std::make_shared<typename X::PlainObject>(x);
  copy->makeCompressed();
  return borrow_compressed(*copy, execution, copy);
}

/// For a matrix whose storage is chosen at run time, as a file's is.
template <class X>
  requires requires { typename X::Storages; }
std::unique_ptr<Matrix> borrow(const X& x, Execution execution) {
  return x.visit([&](const auto& stored) { return borrow(stored, execution); });
}

template <class T>
concept Borrowable = requires(const T& x) { detail::borrow(x, Execution{}); };

}  // namespace detail

// clang-format off
/// What can be passed as X.
template <class T>
concept Features = detail::must(detail::Borrowable<T>,
  "pass X as a 2-D xtensor, Eigen matrix or mdspan of numbers, or wrap your arrays in DenseView, CsrView or CscView");
// clang-format on

}  // namespace xlogistic
