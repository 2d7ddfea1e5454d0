#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <utility>

#include "xlogistic/io/data_matrix.hpp"
#include "xlogistic/io/input/growing.hpp"

namespace xlogistic::detail {

/// A sparse matrix that is being read.
struct SparseRows {
  SparseRows() { clear(); }

  Growing<double> values;
  Growing<int> indices;
  Growing<int> offsets;

  [[nodiscard]] std::size_t rows() const { return offsets.size() - 1; }

  void clear() {
    values.resize(0);
    indices.resize(0);
    offsets.resize(1);
    offsets[0] = 0;
  }

  void add(std::size_t column, double value) {
    *indices.extend(1) = static_cast<int>(column);
    *values.extend(1) = value;
  }

  void end_row(std::size_t stored) {
    constexpr int most = std::numeric_limits<int>::max();
    if (stored > most) fail("a sparse file may hold ", most, " values; stream it or share it among ranks");
    *offsets.extend(1) = static_cast<int>(stored);
  }

  void append(const SparseRows& other) {
    for (std::size_t i = 1; i <= other.rows(); ++i) end_row(values.size() + static_cast<std::size_t>(other.offsets[i]));
    values.append(other.values.span());
    indices.append(other.indices.span());
  }

  /// Leaves this with no rows.
  DataMatrix release(std::size_t columns) {
    const auto held = std::make_shared<SparseRows>();
    std::swap(*held, *this);
    return {CsrView<double>(held->rows(), columns, held->values.span(), held->indices.span(), held->offsets.span()),
            held};
  }
};

}  // namespace xlogistic::detail
