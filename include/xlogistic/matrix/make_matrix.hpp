#pragma once

// Makes a Matrix of dense or row-compressed storage.

#include <concepts>
#include <cstdint>
#include <memory>
#include <utility>

#include "xlogistic/matrix/dense.hpp"
#include "xlogistic/matrix/sparse.hpp"

namespace xlogistic::detail {

template <Number Element>
std::unique_ptr<Matrix> dense_matrix(DenseStorage<Element> storage, Execution execution) {
  return std::make_unique<DenseMatrix<Element>>(std::move(storage), execution);
}

/// The indices must be valid. `owner` keeps the arrays alive when they are not the user's.
template <Number Value, std::integral Index>
std::unique_ptr<Matrix> sparse_matrix(const CsrView<Value, Index>& x, Execution execution, Owner owner = {}) {
  return std::make_unique<SparseMatrix<Value, Index>>(x, execution, std::move(owner));
}

// The usual element types are part of the compiled engine. Any other is compiled where it is used.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a keyword.
#define XLOGISTIC_USUAL_MATRICES(prefix)                                                                         \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<double>, Execution);                         \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<float>, Execution);                          \
  prefix template std::unique_ptr<Matrix> dense_matrix(DenseStorage<std::uint8_t>, Execution);                   \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<double, std::int32_t>&, Execution, Owner); \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<double, std::int64_t>&, Execution, Owner); \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<float, std::int32_t>&, Execution, Owner);  \
  prefix template std::unique_ptr<Matrix> sparse_matrix(const CsrView<float, std::int64_t>&, Execution, Owner)
// NOLINTEND(bugprone-macro-parentheses)

#ifndef XLOGISTIC_WITH_ENGINE
XLOGISTIC_USUAL_MATRICES(extern);
#elif defined(XLOGISTIC_IMPLEMENTATION)
XLOGISTIC_USUAL_MATRICES();
#endif

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> sparse_matrix(CsrMatrix<Value, Index>&& x, Execution execution) {
  const auto owner = std::make_shared<const CsrMatrix<Value, Index>>(std::move(x));
  return sparse_matrix(owner->view(), execution, owner);
}

}  // namespace xlogistic::detail
