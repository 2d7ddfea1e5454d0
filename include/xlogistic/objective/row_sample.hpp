#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/objective/curvature.hpp"

namespace xlogistic::detail {

/// Rows and weights whose Gram matrix estimates one edge's without bias.
///
/// A row's importance is its curvature times its size. One row is drawn for each `spacing` of importance and weighted
/// up to stand for it; a row that fills a spacing alone is always taken, as it is. Spacing 0 takes every row.
struct RowSample {
  std::vector<std::size_t> rows;
  std::vector<double> weights;

  /// `sizes` is null when all are 1.
  void draw(const Curvature& curvature, Curvature::Edge edge, Range range, const double* sizes, double spacing,
            Random& random) {
    rows.clear();
    weights.clear();
    if (spacing == 0) {
      rows.reserve(range.size());
      weights.reserve(range.size());
    }
    // Stratified: one draw at a random place in each spacing.
    double place = random.uniform();
    double remaining = place * spacing;
    for_each_chunk(curvature, edge, range, [&](std::size_t first, std::size_t count, const double* shares) {
      for (std::size_t r = 0; r < count; ++r) {
        const double size = sizes != nullptr ? sizes[first + r] : 1;
        const double importance = shares[r] * size;
        if (importance > spacing) {
          rows.push_back(first + r);
          weights.push_back(shares[r]);
          continue;
        }
        remaining -= importance;
        while (remaining < 0) {
          rows.push_back(first + r);
          weights.push_back(spacing / size);
          const double next = random.uniform();
          remaining += (1 - std::exchange(place, next) + next) * spacing;
        }
      }
    });
  }

  static double total_importance(const Curvature& curvature, Curvature::Edge edge, Range range, const double* sizes) {
    double total = 0;
    for_each_chunk(curvature, edge, range, [&](std::size_t first, std::size_t count, const double* shares) {
      const Simd simd = curvature.objective().execution().simd;
      total += sizes != nullptr ? dot(simd, shares, sizes + first, count) : sum_of(simd, shares, count);
    });
    return total;
  }

 private:
  template <std::invocable<std::size_t, std::size_t, const double*> Visit>
  static void for_each_chunk(const Curvature& curvature, Curvature::Edge edge, Range range, const Visit& visit) {
    constexpr std::size_t chunk = 512;
    alignas(64) double shares[chunk];
    for (std::size_t first = range.begin; first < range.end; first += chunk) {
      const std::size_t count = std::min(chunk, range.end - first);
      curvature.weigh(edge, {first, first + count}, shares);
      visit(first, count, shares);
    }
  }
};

}  // namespace xlogistic::detail
