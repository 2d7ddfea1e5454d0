#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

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

/// A RowStream over rows that are `scale` times the stored ones.
template <Number Element>
void stream_rows(Simd simd, const RowStream& stream, const Element* data, std::ptrdiff_t stride, std::size_t size,
                 double scale) {
  dispatch(simd, [=]<std::size_t W>() XLOGISTIC_INLINED {
    const std::size_t distance = 2 + 2048 / (size * sizeof(Element) + 64);
    const auto row = [=](std::size_t i) XLOGISTIC_INLINED { return data + static_cast<std::ptrdiff_t>(i) * stride; };
    const Element* previous = row(stream.order[0]);
    std::fill_n(stream.values, stream.outputs, 0.0);
    // One more round than rows, for the last row's update.
    for (std::size_t n = 0; n <= stream.order.size(); ++n) {
      const Element* next = row(stream.upcoming(n, 0));
      for (std::size_t k = 0; k < stream.outputs; ++k) {
        stream.values[k] =
            scale * update_and_score<W>(stream.coefficients + k * round_up(size), scale * stream.values[k], previous,
                                        next, row(stream.upcoming(n, distance)), size);
      }
      if (n < stream.order.size()) stream.turn(n);
      previous = next;
    }
  });
}

}  // namespace xlogistic::detail
