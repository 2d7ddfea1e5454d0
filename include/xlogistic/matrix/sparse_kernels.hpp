#pragma once

#include <concepts>
#include <cstddef>

#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

/// The stored values of one row or column, against an array of `outputs` values for each index.
template <Number Value, std::integral Index>
struct StoredValues {
  const Value* values;
  const Index* indices;
  std::size_t count;

  [[nodiscard]] XLOGISTIC_KERNEL std::size_t index(std::size_t p) const { return static_cast<std::size_t>(indices[p]); }
  [[nodiscard]] XLOGISTIC_KERNEL double value(std::size_t p) const { return static_cast<double>(values[p]); }

  XLOGISTIC_KERNEL void fetch(std::size_t first = 0) const {
    for (std::size_t byte = first * sizeof(Value); byte < count * sizeof(Value) + 63; byte += 64)
      prefetch(values, byte);
    for (std::size_t byte = first * sizeof(Index); byte < count * sizeof(Index) + 63; byte += 64)
      prefetch(indices, byte);
  }

  static constexpr std::size_t pair = portable_width;
  using Pair = Pack<pair>;

  [[nodiscard]] XLOGISTIC_KERNEL Pair gather(const double* w, std::size_t p) const {
    return Pair::of(w[index(p)], w[index(p + pair - 1)]);
  }

  // One output is bound by the number of loads, so these take the stored values in pairs.

  /// For rows that are read in the order in which they are stored.
  [[nodiscard]] XLOGISTIC_KERNEL double dot(const double* w) const {
    // Far enough ahead to hide the latency of memory. An index usually has half the bytes of a value.
    constexpr std::size_t bytes_ahead = 4096;
    return dot(w, *this, bytes_ahead, bytes_ahead / 2);
  }

  /// Meanwhile prefetches the values and indices of `upcoming`, starting the given numbers of bytes into them.
  [[nodiscard]] XLOGISTIC_KERNEL double dot(const double* w, const StoredValues& upcoming, std::size_t value_bytes,
                                            std::size_t index_bytes) const {
    Pair sums[4] = {};
    std::size_t p = 0;
    for (; p + 4 * pair <= count; p += 4 * pair) {
      prefetch(upcoming.values, value_bytes + p * sizeof(Value));
      prefetch(upcoming.indices, index_bytes + p * sizeof(Index));
      XLOGISTIC_UNROLL
      for (std::size_t u = 0; u < 4; ++u)
        sums[u] = multiply_add(Pair::load(values + p + u * pair), gather(w, p + u * pair), sums[u]);
    }
    double rest = 0;
    for (; p < count; ++p) rest += value(p) * w[index(p)];
    return rest + lane_sum(sums[0] + sums[1] + (sums[2] + sums[3]));
  }

  [[nodiscard]] XLOGISTIC_KERNEL double squared_length() const {
    Pair sum{};
    std::size_t p = 0;
    for (; p + pair <= count; p += pair) sum = multiply_add(Pair::load(values + p), Pair::load(values + p), sum);
    double rest = 0;
    for (; p < count; ++p) rest += value(p) * value(p);
    return rest + lane_sum(sum);
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): the check misses writes whose index depends on a template.
  XLOGISTIC_KERNEL void add_to(double factor, double* w) const {
    std::size_t p = 0;
    for (; p + 2 * pair <= count; p += 2 * pair) {
      XLOGISTIC_UNROLL
      for (std::size_t u = 0; u < 2; ++u) {
        const std::size_t at = p + u * pair;
        const Pair sum = multiply_add(Pair::all(factor), Pair::load(values + at), gather(w, at));
        XLOGISTIC_UNROLL
        for (std::size_t lane = 0; lane < pair; ++lane) w[index(at + lane)] = sum[lane];
      }
    }
    for (; p < count; ++p) w[index(p)] += factor * value(p);
  }

  /// scores[k] = Σ x·w[index][k]. `scores` has room for whole vectors. A wide model does not fit the cache, so this
  /// prefetches the coefficients that `upcoming` will need, and the `sums` that this row will.
  template <std::size_t W>
  XLOGISTIC_KERNEL void dot(const double* w, std::size_t outputs, const StoredValues& upcoming, const double* sums,
                            double* scores) const {
    for (std::size_t k = 0; k < outputs; k += 3 * W) {
      const std::size_t second = k + W < outputs ? W : 0;
      const std::size_t third = k + 2 * W < outputs ? 2 * W : 0;
      Pack<W> total[3] = {};
      for (std::size_t p = 0; p < count; ++p) {
        const std::size_t at = index(p) * outputs + k;
        const std::size_t later = p < upcoming.count ? upcoming.index(p) * outputs + k : at;
        XLOGISTIC_UNROLL
        for (std::size_t byte = 0; byte < 3 * W * sizeof(double); byte += 64) {
          prefetch(w + later, byte);
          prefetch(sums + at, byte);
        }
        const auto x = Pack<W>::all(value(p));
        total[0] = multiply_add(x, Pack<W>::load(w + at), total[0]);
        total[1] = multiply_add(x, Pack<W>::load(w + at + second), total[1]);
        total[2] = multiply_add(x, Pack<W>::load(w + at + third), total[2]);
      }
      total[2].store(scores + k + third);
      total[1].store(scores + k + second);
      total[0].store(scores + k);
    }
  }

  /// w[index][k] += x·factors[k]. `factors` is padded with zeros, which leave the neighbours as they are.
  template <std::size_t W>
  XLOGISTIC_KERNEL void add_to(const double* factors, std::size_t outputs, double* w) const {
    for (std::size_t p = 0; p < count; ++p) {
      const std::size_t at = index(p) * outputs;
      const auto x = Pack<W>::all(value(p));
      for (std::size_t k = 0; k < outputs; k += W) {
        multiply_add(x, Pack<W>::load(factors + k), Pack<W>::load(w + at + k)).store(w + at + k);
      }
    }
  }
};

}  // namespace xlogistic::detail
