#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "xlogistic/core/execution.hpp"

namespace xlogistic::detail {

template <class T>
concept SizedMatrix = requires(const T& matrix) {
  { matrix.rows() * matrix.columns() + matrix.stored() } -> std::same_as<std::size_t>;
  { matrix.is_sparse() } -> std::same_as<bool>;
};

/// Applies affordable_parts to the work on one matrix: each function lowers `parts` to what its kind of scratch allows.
class Footprint {
 public:
  template <SizedMatrix M>
  explicit Footprint(const M& matrix, std::size_t outputs = 1)
      : rows_(matrix.rows()),
        columns_(matrix.columns()),
        outputs_(outputs),
        is_sparse_(matrix.is_sparse()),
        // X has at least floats and 32-bit indices, as a rule, and a fit keeps a score for each row and output.
        bytes_(matrix.stored() * (is_sparse_ ? 8 : 4) + rows_ * outputs * sizeof(double)) {}

  [[nodiscard]] std::size_t parts_with(std::size_t parts, std::size_t scratch_bytes) const {
    return affordable_parts(parts, scratch_bytes, bytes_);
  }

  /// A part sums a gradient. On dense rows it also keeps transposed copies of that and of the coefficients.
  [[nodiscard]] std::size_t pass_parts(std::size_t parts) const {
    return parts_with(parts, (is_sparse_ ? 1 : 3) * columns_ * outputs_ * sizeof(double));
  }

  /// A part sums a Gram matrix of `size` rows. On sparse rows it also keeps a place for every column of X.
  [[nodiscard]] std::size_t gram_parts(std::size_t parts, std::size_t size) const {
    return parts_with(parts, size * size * sizeof(double) + (is_sparse_ ? columns_ * sizeof(std::uint32_t) : 0));
  }

  /// A part is a whole fit, whose solver keeps about this many numbers for each row and for each coefficient.
  [[nodiscard]] std::size_t fit_parts(std::size_t parts) const {
    constexpr std::size_t numbers_kept = 10;
    return parts_with(parts, numbers_kept * (rows_ + columns_) * outputs_ * sizeof(double));
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t outputs_;
  bool is_sparse_;
  std::size_t bytes_;
};

}  // namespace xlogistic::detail
