#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "xlogistic/matrix/csr.hpp"

namespace xlogistic {

/// Compressed sparse columns, borrowed: column j holds values[p] in row indices[p] for offsets[j] ≤ p < offsets[j + 1].
/// Indices may not repeat within a column. If they do not ascend, each call that takes the view makes a sorted copy.
template <Number Value, std::integral Index = int>
class CscView {
 public:
  using value_type = Value;
  using index_type = Index;

  CscView(std::size_t rows, std::size_t columns, std::span<const Value> values, std::span<const Index> indices,
          std::span<const Index> offsets)
      : transpose_(columns, rows, values, indices, offsets, detail::column_words) {}

  [[nodiscard]] std::size_t rows() const { return transpose_.columns(); }
  [[nodiscard]] std::size_t columns() const { return transpose_.rows(); }
  /// The same arrays, read as the rows of Xᵀ.
  [[nodiscard]] const CsrView<Value, Index>& transpose() const { return transpose_; }

 private:
  CsrView<Value, Index> transpose_;
};

}  // namespace xlogistic
