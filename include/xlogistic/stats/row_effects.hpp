#pragma once

#include <cstddef>
#include <vector>

#include "xlogistic/stats/information.hpp"

namespace xlogistic::detail {

/// What each of some directions does to one row's scores.
class RowEffects {
 public:
  RowEffects(const Block& block, std::size_t place, std::size_t outputs, std::size_t directions)
      : block_(block), place_(place), outputs_(outputs), directions_(directions) {}

  [[nodiscard]] std::size_t row() const { return block_.first + place_; }
  [[nodiscard]] std::size_t directions() const { return directions_; }

  /// Of two classes, the first has no score.
  [[nodiscard]] double on_class(std::size_t direction, std::size_t k) const {
    if (outputs_ == 1) return k == 0 ? 0 : block_.values[direction][place_];
    return block_.values[direction * outputs_ + k][place_];
  }

  /// For two classes: the variance of the score, when the directions are a covariance.
  [[nodiscard]] double variance() const {
    double sum = 0;
    for (std::size_t r = 0; r < directions_; ++r) sum += on_class(r, 1) * on_class(r, 1);
    return sum;
  }

 private:
  const Block& block_;
  std::size_t place_;
  std::size_t outputs_;
  std::size_t directions_;
};

/// Calls visit(part, effects) for each row, from `parts` threads, in one pass.
inline void for_each_row_effects(const Matrix& matrix, std::size_t outputs, const Directions& directions,
                                 std::size_t parts, Callback<std::size_t, const RowEffects&> visit) {
  const std::size_t width = std::max<std::size_t>(directions.size(), 1) * outputs;
  Vector side_by_side((matrix.columns() + 1) * width);
  for (std::size_t r = 0; r < directions.size(); ++r) {
    for (std::size_t p = 0; p < directions[r].size(); ++p)
      side_by_side[p / outputs * width + r * outputs + p % outputs] = directions[r][p];
  }
  run_parts(parts, [&](std::size_t part) {
    const auto on_block = [&](const Block& block) {
      complete_scores(matrix.execution().simd, block, width, &side_by_side[matrix.columns() * width], nullptr, {});
      for (std::size_t place = 0; place < block.count; ++place) visit(part, {block, place, outputs, directions.size()});
    };
    matrix.run({width, side_by_side.data(), on_block}, matrix.rows_of(part, parts));
  });
}

/// For two classes: the variance of each row's score under a covariance.
inline Vector score_variances(const Matrix& matrix, const Directions& covariance) {
  Vector variances(matrix.rows());
  for_each_row_effects(
      matrix, 1, covariance, matrix.parts(covariance.size()),
      [&](std::size_t /*part*/, const RowEffects& effects) { variances[effects.row()] = effects.variance(); });
  return variances;
}

}  // namespace xlogistic::detail
