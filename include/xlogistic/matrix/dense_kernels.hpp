#pragma once

#include <cstddef>

#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// out[j] = scale·x[j], without reading past x[size - 1].
template <std::size_t W, Number Element>
XLOGISTIC_KERNEL void widen(const Element* x, double scale, std::size_t size, double* out) {
  std::size_t j = 0;
  for (; j + W <= size; j += W) (Pack<W>::load(x + j) * scale).store(out + j);
  for (; j < size; ++j) out[j] = scale * static_cast<double>(x[j]);
}

/// out += Σₖ factors[k]·x[k], in whole vectors. Each of x's rows has a load instruction of its own, which is what lets
/// the hardware's prefetcher follow it.
template <std::size_t W, std::size_t Count, Number Element>
XLOGISTIC_KERNEL void add_abreast(Rows<const Element> x, const double* factors, std::size_t size, double* out) {
  using P = Pack<W>;
  for (std::size_t i = 0; i < size; i += W) {
    P sum = P::load(out + i);
    XLOGISTIC_UNROLL
    for (std::size_t k = 0; k < Count; ++k) sum = multiply_add(P::all(factors[k]), P::load(x[k] + i), sum);
    sum.store(out + i);
  }
}

template <std::size_t W>
XLOGISTIC_KERNEL void square_in_place(double* x, std::size_t size) {
  for (std::size_t j = 0; j < size; j += W) (Pack<W>::load(x + j) * Pack<W>::load(x + j)).store(x + j);
}

/// ColumnStatistics, laid out for vectors.
struct Moments {
  explicit Moments(std::size_t columns)
      : sum(columns),
        sum_of_squares(columns),
        lowest(columns, ColumnStatistics().lowest),
        highest(columns, ColumnStatistics().highest) {}

  Vector sum;
  Vector sum_of_squares;
  Vector lowest;
  Vector highest;
};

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

}  // namespace xlogistic::detail
