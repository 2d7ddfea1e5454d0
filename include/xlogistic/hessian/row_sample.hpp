#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/hessian/curvature.hpp"

namespace xlogistic::detail {

/// Rows and weights whose Gram matrix estimates one edge's without bias.
///
/// The sampling is by importance (Xu, Yang, Roosta-Khorasani, Ré and Mahoney, 2016).
/// A row's importance is its curvature times its size. One row is drawn for each `spacing` of importance and weighted
/// up to stand for it; a row that fills a spacing alone is always taken, as it is. Spacing 0 takes every row.
struct RowSample {
  std::vector<std::size_t> rows;
  std::vector<double> weights;

  /// `sizes` is null when all are 1.
  void draw(const Curvature& curvature, Edge edge, Range range, const double* sizes, double spacing, Random& random) {
    rows.clear();
    weights.clear();
    if (spacing == 0) return take_all(curvature, edge, range);
    // Stratified: one draw at a random place in each spacing.
    place_ = random.uniform();
    remaining_ = place_ * spacing;
    const Simd simd = curvature.objective().execution().simd;
    for_each_chunk(curvature, edge, range, [&](std::size_t first, std::size_t count, const double* shares) {
      constexpr std::size_t stretch = 64;
      for (std::size_t r = 0; r < count; r += stretch) {
        // Most stretches hold no draw, and a vector sum steps over them.
        const std::size_t length = std::min(stretch, count - r);
        const double total = importance(simd, shares + r, sizes, first + r, length);
        if (total < std::min(remaining_, spacing)) {
          remaining_ -= total;
          continue;
        }
        for (std::size_t n = r; n < r + length; ++n)
          consider(first + n, shares[n], sizes != nullptr ? sizes[first + n] : 1, spacing, random);
      }
    });
  }

  static double total_importance(const Curvature& curvature, Edge edge, Range range, const double* sizes) {
    double total = 0;
    for_each_chunk(curvature, edge, range, [&](std::size_t first, std::size_t count, const double* shares) {
      total += importance(curvature.objective().execution().simd, shares, sizes, first, count);
    });
    return total;
  }

 private:
  void take_all(const Curvature& curvature, Edge edge, Range range) {
    resize_quickly(rows, range.size());
    resize_quickly(weights, round_up(range.size()));
    curvature.weigh(edge, range, weights.data());
    std::size_t count = 0;
    for (std::size_t r = 0; r < range.size(); ++r) {
      rows[count] = range.begin + r;
      weights[count] = weights[r];
      count += weights[r] > 0 ? 1U : 0U;
    }
    rows.resize(count);
    weights.resize(count);
  }

  static double importance(Simd simd, const double* shares, const double* sizes, std::size_t first, std::size_t count) {
    return sizes != nullptr ? dot(simd, shares, sizes + first, count) : sum_of(simd, shares, count);
  }

  XLOGISTIC_KERNEL void consider(std::size_t row, double share, double size, double spacing, Random& random) {
    if (share * size > spacing) {
      rows.push_back(row);
      weights.push_back(share);
      return;
    }
    remaining_ -= share * size;
    while (remaining_ < 0) {
      rows.push_back(row);
      weights.push_back(spacing / size);
      const double next = random.uniform();
      remaining_ += (1 - std::exchange(place_, next) + next) * spacing;
    }
  }

  template <std::invocable<std::size_t, std::size_t, const double*> Visit>
  static void for_each_chunk(const Curvature& curvature, Edge edge, Range range, const Visit& visit) {
    constexpr std::size_t chunk = 512;
    alignas(64) double shares[chunk];
    for (std::size_t first = range.begin; first < range.end; first += chunk) {
      const std::size_t count = std::min(chunk, range.end - first);
      curvature.weigh(edge, {first, first + count}, shares);
      visit(first, count, shares);
    }
  }

  double place_ = 0;
  double remaining_ = 0;
};

}  // namespace xlogistic::detail
