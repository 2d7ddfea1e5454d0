#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/matrix/borrow.hpp"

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

/// A copy of a matrix, dense or sparse like it, with some columns replaced. No replacement reads another's column.
class ReplacedColumns {
 public:
  ReplacedColumns(const Matrix& source, std::span<const Replacement> replacements)
      : matrix_(source.is_sparse() ? copy_sparse(source, replacements) : copy_dense(source, replacements)) {}

  [[nodiscard]] const Matrix& matrix() const { return *matrix_; }

 private:
  std::unique_ptr<Matrix> copy_dense(const Matrix& source, std::span<const Replacement> replacements) {
    const std::size_t columns = source.columns();
    dense_ = Vector(source.rows() * columns);
    run_shares(source.rows(), source.parts(1), [&](std::size_t /*part*/, Range rows) {
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        double* row = &dense_[i * columns];
        source.read_row(i, [row](std::size_t j, double value) { row[j] = value; });
        for (const Replacement& replacement : replacements) row[replacement.column] = replacement.value(row);
      }
    });
    return dense_matrix(
        DenseStorage<double>{dense_.data(), source.rows(), columns, static_cast<std::ptrdiff_t>(columns), 1},
        source.execution());
  }

  std::unique_ptr<Matrix> copy_sparse(const Matrix& source, std::span<const Replacement> replacements) {
    std::vector<bool> is_replaced(source.columns());
    for (const Replacement& replacement : replacements) is_replaced[replacement.column] = true;
    const auto store = [&](std::size_t j, double value) {
      if (magnitude_bits(value) == 0) return;
      values_.push_back(value);
      indices_.push_back(static_cast<std::int64_t>(j));
    };
    Vector row(source.columns());
    offsets_.push_back(0);
    for (std::size_t i = 0; i < source.rows(); ++i) {
      source.read_row(i, [&](std::size_t j, double value) {
        row[j] = value;
        if (!is_replaced[j]) store(j, value);
      });
      for (const Replacement& replacement : replacements) store(replacement.column, replacement.value(row.data()));
      source.read_row(i, [&](std::size_t j, double /*value*/) { row[j] = 0; });
      offsets_.push_back(static_cast<std::int64_t>(values_.size()));
    }
    return sparse_matrix(CsrView<double, std::int64_t>(source.rows(), source.columns(), values_, indices_, offsets_),
                         source.execution());
  }

  Vector dense_;
  std::vector<double> values_;
  std::vector<std::int64_t> indices_;
  std::vector<std::int64_t> offsets_;
  std::unique_ptr<Matrix> matrix_;
};

}  // namespace xlogistic::detail
