#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "xlogistic/core/array.hpp"

namespace xlogistic::detail {

/// What a summary keeps of its data, so that a later test can tell whether one model lies within another.
///
/// Each row is multiplied by a random number that depends only on its place, and runs of rows are summed into buckets.
/// That map is linear, so a combination of some columns is the same combination of their sketches. A model that is
/// nested therefore always passes. One that is not fails, unless it differs only within a few buckets' worth of rows
/// that the larger model can fit freely.
struct ModelSketch {
  std::size_t rows = 0;
  /// Of each row's place, class and weight.
  std::uint64_t checksum = 0;
  /// One random combination of the columns and the intercept, by bucket. Other columns that span it span them all.
  Vector combination;
  /// The offsets, by bucket. Empty if there are none.
  Vector offsets;
  /// The intercept and each column, in wider buckets: each is `run` of the others.
  std::vector<Vector> columns;
  std::size_t run = 1;
};

}  // namespace xlogistic::detail
