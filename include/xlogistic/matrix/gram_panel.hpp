#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/matrix/symmetric.hpp"

namespace xlogistic::detail {

/// Sums a Gram matrix over panels of rows, in the precision T.
template <std::floating_point T>
class GramPanel {
 public:
  /// Rows in a panel: a strip of them stays in the first-level cache.
  static constexpr std::size_t capacity = 96;

  GramPanel(std::size_t columns, std::size_t rows, Simd simd)
      : sum_(columns + 1), panel_(std::min(capacity, rows) * sum_.rows().stride), simd_(simd) {}

  /// Adds weights[i]·z·zᵀ, z = (1, x[i] - centres), for up to `capacity` rows of x, which are read to whole vectors.
  /// If `streams`, the next rows to be added follow these in memory, and are prefetched.
  void add(Rows<const double> x, std::size_t count, const double* weights, const double* centres,
           bool streams = false) {
    const std::size_t size = sum_.size();
    const Rows<T> panel{panel_.data(), sum_.rows().stride};
    XLOGISTIC_AT_WIDTH(simd_, pack<W>(x, count, weights, centres, size - 1, panel));
    // The tiles prefetch once in about 6 products of vectors, and this step spreads the next panel over them.
    const std::size_t step = std::min<std::size_t>(96 * lanes(simd_) / (size + line_width) + 2, 64);
    Readahead ahead = streams ? Readahead(x.data, count * x.stride * sizeof(double), step) : Readahead(x.data);
    constexpr std::size_t per_line = line_width * sizeof(double) / sizeof(T);
    // Strips of 12 lines suit tiles that are 3 or 4 vectors wide. Beside the diagonal they narrow in steps.
    constexpr std::size_t strip = 12 * per_line;
    for (std::size_t first = 0; first < size; first += strip) {
      const std::size_t last = std::min(size, first + strip);
      add_tile(panel, count, {0, first}, {first, last}, ahead);
      for (std::size_t i = first; i < last; i += per_line)
        add_tile(panel, count, {i, std::min(last, i + per_line)}, {i, last}, ahead);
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

  XLOGISTIC_OUT_OF_LINE void add_tile(Rows<T> panel, std::size_t count, Range rows, Range columns, Readahead& ahead) {
    if (rows.size() == 0) return;
    Tiles{{panel[0] + rows.begin, 1, panel.stride},
          round_up(rows.size(), 4),
          panel.from(0, columns.begin),
          count,
          columns.size(),
          sum_.rows().from(rows.begin, columns.begin)}
        .run(simd_, ahead);
  }

  Triangle<T> sum_;
  Array<T> panel_;
  Simd simd_;
};

/// Σ z·zᵀ, z = (1, u), over `count` vectors u of `size` values. add_vector(i, u) adds the i-th to zeros.
inline Symmetric outer_products(std::size_t count, std::size_t size, std::size_t parts, Simd simd,
                                Callback<std::size_t, double*> add_vector) {
  std::vector<Symmetric> sums(parts);
  run_shares(count, parts, [&](std::size_t part, Range range) {
    const std::size_t batch = std::min(GramPanel<double>::capacity, range.size());
    GramPanel<double> panel(size, batch, simd);
    Vector vectors(batch * size);
    const Vector ones(batch, 1);
    const Vector no_centres(size);
    for (std::size_t first = range.begin; first < range.end; first += batch) {
      const std::size_t filled = std::min(batch, range.end - first);
      vectors.set_to_zero();
      for (std::size_t i = 0; i < filled; ++i) add_vector(first + i, &vectors[i * size]);
      panel.add({vectors.data(), size}, filled, ones.data(), no_centres.data());
    }
    sums[part] = std::move(panel.sum());
  });
  return total_of(std::move(sums), simd);
}

}  // namespace xlogistic::detail
