#pragma once

#include <cstddef>

#include "xlogistic/core/array.hpp"
#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// One value for each class or output and each row: table[k][row].
class RowTable {
 public:
  RowTable() = default;
  RowTable(std::size_t count, std::size_t rows) { reuse(count, rows); }

  void reuse(std::size_t count, std::size_t rows) {
    stride_ = round_up(rows);
    values_.reuse(count * stride_);
  }

  [[nodiscard]] bool empty() const { return values_.empty(); }
  double* operator[](std::size_t k) { return values_.data() + k * stride_; }
  const double* operator[](std::size_t k) const { return values_.data() + k * stride_; }
  [[nodiscard]] Rows<double> from(std::size_t row) { return {values_.data() + row, stride_}; }
  [[nodiscard]] Rows<const double> from(std::size_t row) const { return {values_.data() + row, stride_}; }

 private:
  Vector values_;
  std::size_t stride_ = 0;
};

}  // namespace xlogistic::detail
