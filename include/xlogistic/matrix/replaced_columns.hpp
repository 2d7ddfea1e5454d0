#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/matrix/make_matrix.hpp"

namespace xlogistic::detail {

/// New values for one column: scale·(x[column] + constant + Σ weight·x[other]).
struct Replacement {
  std::size_t column = 0;
  double constant = 0;
  /// Pairs of another column and its weight.
  std::vector<std::pair<std::size_t, double>> others{};
  double scale = 1;

  /// The terms cancel almost entirely, so they are summed in the widest type that the platform has.
  [[nodiscard]] double value(const double* row) const {
    long double sum = static_cast<long double>(row[column]) + constant;
    for (const auto& [other, weight] : others) sum += static_cast<long double>(weight) * row[other];
    return static_cast<double>(sum) * scale;
  }
};

inline std::unique_ptr<Matrix> replace_dense_columns(const Matrix& source, std::span<const Replacement> replacements) {
  const std::size_t columns = source.columns();
  const auto copy = std::make_shared<Vector>(source.rows() * columns);
  run_shares(source.rows(), source.parts(1), [&](std::size_t /*part*/, Range rows) {
    for (std::size_t i = rows.begin; i < rows.end; ++i) {
      double* row = copy->data() + i * columns;
      source.read_row(i, [row](std::size_t j, double value) { row[j] = value; });
      for (const Replacement& replacement : replacements) row[replacement.column] = replacement.value(row);
    }
  });
  const auto stride = static_cast<std::ptrdiff_t>(columns);
  return dense_matrix(DenseStorage<double>{copy->data(), source.rows(), columns, stride, 1, 1, copy},
                      source.execution());
}

inline std::unique_ptr<Matrix> replace_sparse_columns(const Matrix& source, std::span<const Replacement> replacements) {
  std::vector<bool> is_replaced(source.columns());
  for (const Replacement& replacement : replacements) is_replaced[replacement.column] = true;
  std::vector<double> values;
  std::vector<std::int64_t> indices;
  std::vector<std::int64_t> offsets{0};
  const auto store = [&](std::size_t j, double value) {
    if (magnitude_bits(value) == 0) return;
    values.push_back(value);
    indices.push_back(static_cast<std::int64_t>(j));
  };
  Vector row(source.columns());
  for (std::size_t i = 0; i < source.rows(); ++i) {
    source.read_row(i, [&](std::size_t j, double value) {
      row[j] = value;
      if (!is_replaced[j]) store(j, value);
    });
    for (const Replacement& replacement : replacements) store(replacement.column, replacement.value(row.data()));
    source.read_row(i, [&](std::size_t j, double /*value*/) { row[j] = 0; });
    offsets.push_back(static_cast<std::int64_t>(values.size()));
  }
  return sparse_matrix(CsrMatrix<double, std::int64_t>(source.rows(), source.columns(), std::move(values),
                                                       std::move(indices), std::move(offsets)),
                       source.execution());
}

/// A copy of a matrix, dense or sparse like it, with some columns replaced. No replacement reads another's column.
inline std::unique_ptr<Matrix> replace_columns(const Matrix& source, std::span<const Replacement> replacements) {
  return source.is_sparse() ? replace_sparse_columns(source, replacements)
                            : replace_dense_columns(source, replacements);
}

}  // namespace xlogistic::detail
