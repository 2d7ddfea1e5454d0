#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

template <std::size_t W>
XLOGISTIC_KERNEL double dot(const double* a, const double* b, std::size_t size) {
  Pack<W> even{};
  Pack<W> odd{};
  std::size_t i = 0;
  for (; i + 2 * W <= size; i += 2 * W) {
    even = multiply_add(Pack<W>::load(a + i), Pack<W>::load(b + i), even);
    odd = multiply_add(Pack<W>::load(a + i + W), Pack<W>::load(b + i + W), odd);
  }
  double sum = lane_sum(even + odd);
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

/// out = a + scale·b
template <std::size_t W, Number Target>
XLOGISTIC_KERNEL void add_scaled(const double* a, double scale, const double* b, std::size_t size, Target* out) {
  std::size_t i = 0;
  for (; i + W <= size; i += W) {
    multiply_add(Pack<W>::all(scale), Pack<W>::load(b + i), Pack<W>::load(a + i)).store(out + i);
  }
  for (; i < size; ++i) out[i] = static_cast<Target>(a[i] + scale * b[i]);
}

template <std::size_t W>
XLOGISTIC_KERNEL double sum_of(const double* values, std::size_t count) {
  Pack<W> sum{};
  std::size_t i = 0;
  for (; i + W <= count; i += W) sum += Pack<W>::load(values + i);
  double total = lane_sum(sum);
  for (; i < count; ++i) total += values[i];
  return total;
}

inline double sum_of(Simd simd, const double* values, std::size_t count) {
  return XLOGISTIC_AT_WIDTH(simd, sum_of<W>(values, count));
}

inline double dot(Simd simd, const double* a, const double* b, std::size_t size) {
  return XLOGISTIC_AT_WIDTH(simd, dot<W>(a, b, size));
}

template <Number Target>
void add_scaled(Simd simd, const double* a, double scale, const double* b, std::size_t size, Target* out) {
  XLOGISTIC_AT_WIDTH(simd, add_scaled<W>(a, scale, b, size, out));
}

XLOGISTIC_OUT_OF_LINE inline bool is_zero(const Vector& values) {
  return std::ranges::all_of(values, [](double value) { return value == 0; });
}

XLOGISTIC_OUT_OF_LINE inline std::vector<std::pair<std::size_t, double>> nonzero_entries(const Vector& values) {
  std::vector<std::pair<std::size_t, double>> entries;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) entries.emplace_back(i, values[i]);
  }
  return entries;
}

/// The sum of what `body` adds to its last argument over shares of [0, count), in a fixed order.
XLOGISTIC_OUT_OF_LINE inline double sum_over_shares(std::size_t count, std::size_t parts,
                                                    Callback<Range, double&> body) {
  double total = 0;
  if (parts == 1) {
    body({0, count}, total);
    return total;
  }
  Vector sums(parts * line_width);
  run_shares(count, parts, [&](std::size_t part, Range range) { body(range, sums[part * line_width]); });
  for (const double sum : sums) total += sum;
  return total;
}

XLOGISTIC_OUT_OF_LINE inline double dot(const Execution& execution, const Vector& a, const Vector& b) {
  return sum_over_shares(a.size(), parts_for(execution, a.size()), [&](Range range, double& sum) {
    if (range.size() > 0) sum = dot(execution.simd, &a[range.begin], &b[range.begin], range.size());
  });
}

template <Number Target>
XLOGISTIC_OUT_OF_LINE void add_scaled(const Execution& execution, const Vector& a, double scale, const Vector& b,
                                      Target* out) {
  run_shares(a.size(), parts_for(execution, a.size()), [&](std::size_t /*part*/, Range range) {
    add_scaled(execution.simd, a.data() + range.begin, scale, b.data() + range.begin, range.size(), out + range.begin);
  });
}

}  // namespace xlogistic::detail
