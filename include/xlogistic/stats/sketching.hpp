#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/problem/conditioned.hpp"
#include "xlogistic/stats/model_sketch.hpp"

namespace xlogistic::detail {

/// Makes a ModelSketch in one pass over X.
class Sketching {
 public:
  explicit Sketching(const Conditioned& objective)
      : objective_(objective), observations_(objective.observations()), coefficients_(objective.columns() + 1) {
    const std::vector<std::size_t> rows = objective.ranks().joined<std::size_t>({objective.own_rows()});
    first_row_ = std::reduce(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(objective.ranks().rank()));
    sketch_.rows = objective.rows();
    while (sketch_.rows >> shift_ >= most_buckets) ++shift_;
    const std::size_t buckets = ((sketch_.rows - 1) >> shift_) + 1;
    const std::size_t width = objective.movable_columns().size() + (objective.has_intercept() ? 1 : 0);
    sketch_.run = std::max<std::size_t>(buckets / (width + spare_buckets), 1);
    sketch_.combination = Vector(buckets);
    sketch_.offsets = Vector(observations_.has_offsets ? buckets : 0);
    wide_buckets_ = (buckets - 1) / sketch_.run + 1;
    for (std::size_t c = 0; c < width; ++c) sketch_.columns.emplace_back(wide_buckets_);
    draw_combination();
  }

  ModelSketch run() && {
    const std::size_t parts = std::min(objective_.matrix().parts(1), wide_buckets_);
    std::vector<std::uint64_t> checksums(parts);
    run_parts(parts, [&](std::size_t part) {
      for (std::size_t bucket = part; bucket < wide_buckets_; bucket += parts) checksums[part] += fill(bucket);
    });
    const Ranks ranks = objective_.ranks();
    for (const std::uint64_t checksum : ranks.joined(checksums)) sketch_.checksum += checksum;
    std::vector<std::span<double>> sums{sketch_.combination, sketch_.offsets};
    for (Vector& column : sketch_.columns) sums.emplace_back(column);
    ranks.sum_pieces(sums);
    return std::move(sketch_);
  }

 private:
  /// Half of this still exceeds the columns of the largest model that has a summary.
  static constexpr std::size_t most_buckets = 16'384;
  /// Columns can fit as many buckets as there are columns. Only the buckets beyond those can show a misfit.
  static constexpr std::size_t spare_buckets = 64;

  /// Every column gets about the same variance in the sum, so that none hides another.
  void draw_combination() {
    Random random(objective_.columns());
    constant_ = objective_.has_intercept() ? 1 : 0;
    for (const std::size_t j : objective_.movable_columns()) {
      const double spread = objective_.spread(j);
      coefficients_[j] = spread > 0 ? (1 + random.uniform()) / std::sqrt(spread) : 0;
      if (objective_.has_intercept()) constant_ -= coefficients_[j] * objective_.statistics(j).mean;
    }
  }

  /// A softmax sees only the differences between its classes' offsets. Their factors are arbitrary but distinct.
  [[nodiscard]] double offset_of(std::size_t i) const {
    const RowTable& offsets = observations_.offsets;
    if (objective_.outputs() == 1) return offsets[0][i];
    double sum = 0;
    for (std::size_t k = 1; k < objective_.outputs(); ++k)
      sum += (1 + Random(k).uniform()) * (offsets[k][i] - offsets[0][i]);
    return sum;
  }

  /// Sums this rank's rows of one wide bucket. Returns their checksum.
  std::uint64_t fill(std::size_t bucket) {
    const auto edge = [&](std::size_t b) {
      return std::clamp(b * sketch_.run << shift_, first_row_, first_row_ + objective_.own_rows()) - first_row_;
    };
    const Range own{edge(bucket), edge(bucket + 1)};
    if (own.size() == 0) return 0;
    std::uint64_t checksum = 0;
    double of_ones = 0;
    const auto on_block = [&](const Block& block) {
      for (std::size_t r = 0, i = block.first; r < block.count; ++r, ++i) {
        const double combined = std::exchange(block.values[0][r], 0) + constant_;
        if (i < own.begin || observations_.weight(i) == 0) continue;
        const std::size_t place = first_row_ + i;
        const std::uint64_t bits = Random(place).bits();
        const double multiplier = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63;
        checksum +=
            Random((bits + observations_.class_of(i)) ^ std::bit_cast<std::uint64_t>(observations_.weight(i))).bits();
        of_ones += block.values[0][r] = multiplier;
        sketch_.combination[place >> shift_] += multiplier * combined;
        if (observations_.has_offsets) sketch_.offsets[place >> shift_] += multiplier * offset_of(i);
      }
    };
    Vector sums(objective_.columns() + 1);
    // A pass starts at a whole line of rows.
    objective_.matrix().run({1, coefficients_.data(), on_block, sums.data()},
                            {own.begin / line_width * line_width, own.end});
    auto column = sketch_.columns.begin();
    if (objective_.has_intercept()) (*column++)[bucket] = of_ones;
    for (const std::size_t j : objective_.movable_columns()) (*column++)[bucket] = sums[j];
    return checksum;
  }

  const Conditioned& objective_;
  const Observations& observations_;
  Vector coefficients_;
  double constant_ = 0;
  /// The place of this rank's first row among all rows.
  std::size_t first_row_ = 0;
  /// A bucket has 2 to this power of rows.
  unsigned shift_ = 0;
  std::size_t wide_buckets_ = 0;
  ModelSketch sketch_;
};

}  // namespace xlogistic::detail
