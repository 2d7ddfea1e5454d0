#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/matrix/dense_kernels.hpp"
#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// How many rows of doubles fill about `bytes`, as a multiple of `line_width`.
inline std::size_t rows_in(std::size_t bytes, std::size_t columns) {
  // By this many rows, the cost of starting a block no longer shows.
  constexpr std::size_t most_rows = 256;
  return std::clamp(bytes / sizeof(double) / (columns + 1) / line_width * line_width, line_width, most_rows);
}

/// One thread's part of a Pass over dense data. Each block stays in cache between its two products, so X is read
/// from memory once. Rows and columns use the same two products with their roles swapped.
class DensePass {
 public:
  /// Plain storage holds X divided by `scale`; staged rows hold X.
  DensePass(const Pass& pass, std::size_t columns, std::size_t rows, bool by_columns, double scale, Simd simd)
      : pass_(pass),
        columns_(columns),
        stride_(round_up(columns)),
        block_rows_(std::min(round_up(rows), block_rows_for(columns, pass.outputs, by_columns))),
        scale_(scale),
        simd_(simd),
        memory_(pass.outputs * ((pass.coefficients != nullptr ? 2 : 1) * stride_ + block_rows_)),
        coefficients_{memory_.data(), stride_},
        sums_{coefficients_[pass.coefficients != nullptr ? pass.outputs : 0], stride_},
        values_{sums_[pass.outputs], block_rows_} {
    if (pass.coefficients == nullptr) return;
    for (std::size_t k = 0; k < pass.outputs; ++k) {
      for (std::size_t j = 0; j < columns; ++j) coefficients_[k][j] = pass.coefficients[j * pass.outputs + k];
    }
  }

  [[nodiscard]] std::size_t block_rows() const { return block_rows_; }

  template <Number Element>
  void by_rows(Rows<const Element> x, Range block) {
    // Each line of the block is loaded `readings()` times, and every second load prefetches.
    const std::size_t step =
        2 * lanes(simd_) * sizeof(Element) * columns_ / std::max<std::size_t>(stride_, 1) / readings();
    products(x, block, scale_, {x.data, block.size() * x.stride * sizeof(Element), std::min<std::size_t>(step, 64)});
  }

  void by_staged_rows(Rows<const double> x, Range block, Readahead ahead) {
    ahead.slow_down(static_cast<double>(readings()) / 2);
    products(x, block, 1, ahead);
  }

  template <Number Element>
  void by_columns(Rows<const Element> x, Range block) {
    clear_values();
    if (pass_.coefficients != nullptr) score_by_columns(x, block.size());
    visit(block, scale_);
    if (pass_.sums != nullptr) Dots<Element>{x, columns_, values_, pass_.outputs, block.size(), sums_}.run(simd_);
  }

  void finish() {
    if (pass_.sums == nullptr) return;
    const std::size_t outputs = pass_.outputs;
    for (std::size_t j = 0; j < columns_; ++j) {
      for (std::size_t k = 0; k < outputs; ++k) pass_.sums[j * outputs + k] += sums_[k][j];
    }
  }

 private:
  static std::size_t block_rows_for(std::size_t columns, std::size_t outputs, bool by_columns) {
    // Memory streams best down a column in runs of this length. With more columns than a second-level cache holds of
    // such runs, they are shortened.
    constexpr std::size_t long_run = 1024;
    constexpr std::size_t cached_runs = 100;
    if (by_columns) return columns <= cached_runs ? long_run : outputs == 1 ? long_run / 2 : long_run / 4;
    // One output keeps its block in the first-level cache. Several need more rows to pay for loading and storing sums.
    constexpr std::size_t first_level_bytes = 30'000;
    constexpr std::size_t second_level_bytes = 200'000;
    constexpr std::size_t fewest_rows = 24;
    return outputs == 1 ? rows_in(first_level_bytes, columns)
                        : std::max(rows_in(second_level_bytes, columns + outputs), fewest_rows);
  }

  /// How often the products load each value of X. Their tiles take three and four outputs at once, and the rest singly.
  [[nodiscard]] std::size_t readings() const {
    const std::size_t k = pass_.outputs;
    return (pass_.coefficients != nullptr ? k / 3 + k % 3 : 0) + (pass_.sums != nullptr ? k / 4 + k % 4 : 0);
  }

  /// A few columns at a time: more streams than this defeat the hardware's prefetcher.
  template <Number Element>
  void score_by_columns(Rows<const Element> x, std::size_t rows) const {
    constexpr std::size_t streams = 16;
    for (std::size_t j = 0; j < columns_; j += streams) {
      const std::size_t count = std::min(streams, columns_ - j);
      if (pass_.outputs == 1 && count == streams) {
        XLOGISTIC_AT_WIDTH(simd_, add_abreast<W, streams>(x.from(j, 0), coefficients_[0] + j, rows, values_[0]));
      } else {
        for (std::size_t next = j + streams; next < std::min(columns_, j + 2 * streams); ++next) {
          for (std::size_t byte = 0; byte < rows * sizeof(Element); byte += 64) prefetch(x[next], byte);
        }
        Product<Element>{{coefficients_[0] + j, stride_, 1}, pass_.outputs, x.from(j, 0), count, rows, values_}.run(
            simd_);
      }
    }
  }

  template <Number Element>
  void products(Rows<const Element> x, Range block, double scale, Readahead ahead) {
    clear_values();
    if (pass_.coefficients != nullptr)
      Dots<Element>{x, block.size(), coefficients_, pass_.outputs, columns_, values_}.run(simd_, ahead);
    visit(block, scale);
    if (pass_.sums != nullptr) {
      Product<Element>{{values_.data, values_.stride, 1}, pass_.outputs, x, block.size(), columns_, sums_}.run(simd_,
                                                                                                               ahead);
    }
  }

  void clear_values() const { std::fill_n(values_.data, pass_.outputs * block_rows_, 0.0); }

  void scale_values(double scale) const {
    if (scale == 1) return;
    for (std::size_t i = 0; i < pass_.outputs * block_rows_; ++i) values_.data[i] *= scale;
  }

  XLOGISTIC_OUT_OF_LINE void visit(Range block, double scale) const {
    scale_values(scale);
    pass_.visit({block.begin, block.size(), values_});
    scale_values(scale);
  }

  const Pass& pass_;
  std::size_t columns_;
  std::size_t stride_;
  std::size_t block_rows_;
  double scale_;
  Simd simd_;
  Vector memory_;
  Rows<double> coefficients_;
  Rows<double> sums_;
  Rows<double> values_;
};

}  // namespace xlogistic::detail
