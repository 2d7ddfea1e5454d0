#pragma once

#include <cstddef>

#include "xlogistic/core/error.hpp"

namespace xlogistic {

/// A dense matrix in memory that the user owns: element (i, j) is data[i·row_stride + j·column_stride].
/// Strides count elements, not bytes, and may be negative.
template <Number Element>
struct DenseView {
  const Element* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::ptrdiff_t row_stride = 0;
  std::ptrdiff_t column_stride = 0;

  DenseView(const Element* first, std::size_t height, std::size_t width, std::ptrdiff_t between_rows,
            std::ptrdiff_t between_columns = 1)
      : data(first), rows(height), columns(width), row_stride(between_rows), column_stride(between_columns) {
    if (data == nullptr && rows > 0 && columns > 0)
      detail::fail("X is ", rows, " × ", columns, ", but its data is null");
  }

  /// One row after another, with no gaps.
  DenseView(const Element* first, std::size_t height, std::size_t width)
      : DenseView(first, height, width, static_cast<std::ptrdiff_t>(width)) {}
};

}  // namespace xlogistic
