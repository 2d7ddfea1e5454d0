#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// out[j] = scale·x[j], without reading past x[size - 1].
template <std::size_t W, Number Element>
XLOGISTIC_KERNEL void widen(const Element* x, double scale, std::size_t size, double* out) {
  std::size_t j = 0;
  for (; j + W <= size; j += W) (Pack<W>::load(x + j) * scale).store(out + j);
  for (; j < size; ++j) out[j] = scale * static_cast<double>(x[j]);
}

template <std::size_t W>
XLOGISTIC_KERNEL void square_in_place(double* x, std::size_t size) {
  for (std::size_t j = 0; j < size; j += W) (Pack<W>::load(x + j) * Pack<W>::load(x + j)).store(x + j);
}

template <std::size_t W>
XLOGISTIC_KERNEL void add_block_moments(Rows<const double> x, std::size_t count, const double* weights, double scale,
                                        Readahead ahead, Moments& moments) {
  using P = Pack<W>;
  for (std::size_t j = 0; j < moments.sum.size(); j += W) {
    P sum{};
    P squares{};
    P lowest = P::load(&moments.lowest[j]);
    P highest = P::load(&moments.highest[j]);
    for (std::size_t i = 0; i < count; ++i) {
      ahead.keep_pace<1>();
      if (weights != nullptr && weights[i] == 0) continue;
      const P value = P::load(x[i] + j);
      const P weighted = value * (weights != nullptr ? scale * weights[i] : scale);
      sum += weighted;
      squares = multiply_add(weighted, value, squares);
      lowest = smaller(lowest, value);
      highest = larger(highest, value);
    }
    (P::load(&moments.sum[j]) + sum).store(&moments.sum[j]);
    (P::load(&moments.sum_of_squares[j]) + squares).store(&moments.sum_of_squares[j]);
    lowest.store(&moments.lowest[j]);
    highest.store(&moments.highest[j]);
  }
}

/// w += factor·previous, then returns w·next: one sweep over w for both.
template <std::size_t W, Number Element>
XLOGISTIC_KERNEL double update_and_score(double* w, double factor, const Element* previous, const Element* next,
                                         const Element* upcoming, std::size_t size) {
  using P = Pack<W>;
  constexpr std::size_t unroll = 4;
  P sums[unroll] = {};
  const auto advance = [&](std::size_t j, P& sum) XLOGISTIC_INLINED {
    const P updated = multiply_add(P::all(factor), P::load(previous + j), P::load(w + j));
    updated.store(w + j);
    sum = multiply_add(updated, P::load(next + j), sum);
  };
  std::size_t j = 0;
  for (; j + unroll * W <= size; j += unroll * W) {
    XLOGISTIC_UNROLL
    for (std::size_t byte = 0; byte < unroll * W * sizeof(Element); byte += 64) prefetch(upcoming + j, byte);
    XLOGISTIC_UNROLL
    for (std::size_t u = 0; u < unroll; ++u) advance(j + u * W, sums[u]);
  }
  prefetch(upcoming + j);
  prefetch(upcoming + size);
  for (; j + W <= size; j += W) advance(j, sums[0]);
  double rest = 0;
  for (; j < size; ++j) {
    w[j] += factor * static_cast<double>(previous[j]);
    rest += w[j] * static_cast<double>(next[j]);
  }
  return size < W ? rest : rest + lane_sum(sums[0] + sums[1] + (sums[2] + sums[3]));
}

/// Sums a Gram matrix over panels of rows, in the precision T.
template <std::floating_point T>
class GramPanel {
 public:
  /// Rows in a panel: a strip of them stays in the first-level cache.
  static constexpr std::size_t capacity = 96;

  GramPanel(std::size_t columns, std::size_t rows, Simd simd)
      : sum_(columns + 1), panel_(std::min(capacity, rows) * sum_.rows().stride), simd_(simd) {}

  /// Adds weights[i]·z·zᵀ, z = (1, x[i] - centres), for up to `capacity` rows of x, which are read to whole vectors.
  void add(Rows<const double> x, std::size_t count, const double* weights, const double* centres) {
    const std::size_t size = sum_.size();
    const Rows<T> panel{panel_.data(), sum_.rows().stride};
    XLOGISTIC_AT_WIDTH(simd_, pack<W>(x, count, weights, centres, size - 1, panel));
    constexpr std::size_t per_line = line_width * sizeof(double) / sizeof(T);
    // Strips of 12 lines suit tiles that are 3 or 4 vectors wide. Beside the diagonal they narrow in steps.
    for (std::size_t first = 0; first < size; first += 12 * per_line) {
      const std::size_t last = std::min(size, first + 12 * per_line);
      add_tile(panel, count, {0, first}, {first, last});
      for (std::size_t i = first; i < last; i += per_line)
        add_tile(panel, count, {i, std::min(last, i + per_line)}, {i, last});
    }
  }

  Triangle<T>& sum() { return sum_; }

 private:
  using Tiles = std::conditional_t<std::same_as<T, double>, Product<double>, Combination<float, float, 4>>;

  template <std::size_t W>
  XLOGISTIC_KERNEL static void pack(Rows<const double> x, std::size_t count, const double* weights,
                                    const double* centres, std::size_t columns, Rows<T> panel) {
    for (std::size_t i = 0; i < count; ++i) {
      const double root = std::sqrt(weights[i]);
      panel[i][0] = static_cast<T>(root);
      // The last vector may spill into the next row, which is written after it.
      for (std::size_t j = 0; j < columns; j += W) {
        ((Pack<W>::load(x[i] + j) - Pack<W>::load(centres + j)) * root).store(panel[i] + 1 + j);
      }
    }
  }

  void add_tile(Rows<T> panel, std::size_t count, Range rows, Range columns) {
    if (rows.size() == 0) return;
    Tiles{{panel[0] + rows.begin, 1, panel.stride},
          round_up(rows.size(), 4),
          panel.from(0, columns.begin),
          count,
          columns.size(),
          sum_.rows().from(rows.begin, columns.begin)}
        .run(simd_);
  }

  Triangle<T> sum_;
  Array<T> panel_;
  Simd simd_;
};

}  // namespace xlogistic::detail
