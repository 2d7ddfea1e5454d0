#pragma once

// What a stochastic solver asks of a matrix.

#include <algorithm>
#include <concepts>
#include <cstddef>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/callback.hpp"
#include "xlogistic/matrix/indices.hpp"

namespace xlogistic::detail {

/// For each n in turn, with x the row order[n]: values = x·coefficients; turn(n); coefficients += x·values.
struct RowStream {
  Indices order;
  std::size_t outputs;
  /// Laid out as Matrix::stream_layout says.
  double* coefficients;
  /// One for each output, in padded storage.
  double* values;
  Callback<std::size_t> turn;
  /// Takes the place of `values` and `turn` for one output. Each row waits for this value, so it stays in a register.
  Borrowed<double, std::size_t, double> lone_turn;

  /// A row to prefetch while working on order[n].
  [[nodiscard]] XLOGISTIC_KERNEL std::size_t upcoming(std::size_t n, std::size_t distance) const {
    return order[std::min(n + distance, order.size() - 1)];
  }
};

/// The values of one row that are not 0, in padded storage with room for one more.
struct RowEntries {
  Vector values;
  Array<std::size_t> columns;
  std::size_t count = 0;

  /// Takes those of value(0) … value(size - 1) that are not 0, with no branch for the processor to mispredict.
  template <std::invocable<std::size_t> Value, std::invocable<std::size_t> Column>
  void take(std::size_t size, Value value, Column column) {
    if (values.size() <= size) *this = {Vector(2 * size + 1), Array<std::size_t>(2 * size + 1)};
    std::size_t kept = 0;
    for (std::size_t p = 0; p < size; ++p) {
      const double x = value(p);
      values[kept] = x;
      columns[kept] = column(p);
      kept += magnitude_bits(x) != 0 ? 1U : 0U;
    }
    count = kept;
  }

  void append(double value, std::size_t column) {
    values[count] = value;
    columns[count++] = column;
  }
};

/// Coefficient (j, k) is at j·column_stride + k·output_stride.
struct Layout {
  std::size_t column_stride;
  std::size_t output_stride;
  std::size_t size;
};

}  // namespace xlogistic::detail
