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

/// The same for short rows, whose time is all spent waiting for `factor`. The result is w·next + factor·previous·next,
/// and both products are ready before `factor` is.
template <std::size_t W, Number Element>
XLOGISTIC_KERNEL double update_and_score_early(double* w, double factor, const Element* previous, const Element* next,
                                               std::size_t size, double scale) {
  double score = 0;
  double overlap = 0;
  std::size_t j = 0;
  const auto sweep = [&]<std::size_t Width>() XLOGISTIC_INLINED {
    using P = Pack<Width>;
    if (j + Width > size) return;
    P scores{};
    P overlaps{};
    for (; j + Width <= size; j += Width) {
      const P before = P::load(w + j);
      const P last = P::load(previous + j) * scale;
      multiply_add(P::all(factor), last, before).store(w + j);
      scores = multiply_add(before, P::load(next + j), scores);
      overlaps = multiply_add(last, P::load(next + j), overlaps);
    }
    score += lane_sum(scores);
    overlap += lane_sum(overlaps);
  };
  sweep.template operator()<W>();
  sweep.template operator()<1>();
  return scale * score + factor * (scale * overlap);
}

/// A RowStream over rows that are `scale` times the stored ones.
template <Number Element>
void stream_rows(Simd simd, const RowStream& stream, const Element* data, std::ptrdiff_t stride, std::size_t size,
                 double scale) {
  dispatch(simd, [=]<std::size_t W>() XLOGISTIC_INLINED {
    // Rows are prefetched this far ahead, which hides the latency of memory.
    constexpr std::size_t bytes_ahead = 2048;
    // A row of at most this many vectors takes less time than the exponential that follows it.
    constexpr std::size_t short_row = 8;
    const std::size_t distance = 2 + bytes_ahead / (size * sizeof(Element) + 64);
    const auto row = [=](std::size_t i) XLOGISTIC_INLINED { return data + static_cast<std::ptrdiff_t>(i) * stride; };
    const bool is_short = stream.outputs == 1 && size <= short_row * W;
    const Element* previous = row(stream.order[0]);
    std::fill_n(stream.values, stream.outputs, 0.0);
    double lone = 0;
    // One more round than rows, for the last row's update.
    for (std::size_t n = 0; n <= stream.order.size(); ++n) {
      const Element* next = row(stream.upcoming(n, 0));
      const Element* upcoming = row(stream.upcoming(n, distance));
      if (is_short) {
        for (std::size_t byte = 0; byte < size * sizeof(Element) + 63; byte += 64) prefetch(upcoming, byte);
        lone = update_and_score_early<W>(stream.coefficients, lone, previous, next, size, scale);
      }
      for (std::size_t k = 0; !is_short && k < stream.outputs; ++k) {
        const double factor = scale * (stream.outputs == 1 ? lone : stream.values[k]);
        lone = scale *
               update_and_score<W>(stream.coefficients + k * round_up(size), factor, previous, next, upcoming, size);
        stream.values[k] = lone;
      }
      if (n == stream.order.size()) break;
      if (stream.outputs == 1) {
        lone = stream.lone_turn(n, lone);
      } else {
        stream.turn(n);
      }
      previous = next;
    }
  });
}

}  // namespace xlogistic::detail
