#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "xlogistic/model/input.hpp"
#include "xlogistic/model/parameters.hpp"

namespace xlogistic::detail {

/// The class with the highest score; with one output, class 1 from the score `cut` up.
inline std::size_t best_class(Rows<const double> scores, std::size_t outputs, std::size_t row, double cut) {
  std::size_t best = outputs == 1 && scores[0][row] >= cut ? 1 : 0;
  for (std::size_t k = 1; k < outputs; ++k) best = scores[k][row] > scores[best][row] ? k : best;
  return best;
}

/// What a fit leaves behind, and every prediction made from it. Always in double.
struct Fitted {
  ClassIndex classes;
  std::size_t columns = 0;
  /// As Objective lays them out.
  Vector parameters;

  [[nodiscard]] FamilyChoice family() const { return FamilyChoice::unordered(classes.size()); }
  [[nodiscard]] std::size_t outputs() const { return family().outputs(); }

  void require_columns(const Matrix& matrix) const {
    if (matrix.columns() != columns) fail("X has ", matrix.columns(), " columns but the model has ", columns);
  }

  /// Calls visit(block) with the scores of every row, from several threads.
  void score(const Matrix& matrix, const Values& given_offsets, Callback<const Block&> visit) const;

  /// The same with one value for each class.
  void probabilities(const Matrix& matrix, const Values& offsets, Logarithm logarithm,
                     Callback<const Block&> visit) const;

  /// With two classes, the larger label wins when its probability is at least `threshold`.
  void predict(const Matrix& matrix, const Values& offsets, double threshold, std::int64_t* out) const;

  /// Each row's log-probability of its own label.
  [[nodiscard]] Vector log_likelihoods(const Matrix& matrix, const Labels& labels, const Values& offsets,
                                       const Vector& weights) const;

 private:
  /// Finite data can still overflow a score. Its sign is enough, unless the terms overflowed both ways.
  void saturate(const Block& block) const {
    constexpr double largest = std::numeric_limits<double>::max() / 2;
    for (std::size_t k = 0; k < outputs(); ++k) {
      for (std::size_t r = 0; r < block.count; ++r) {
        double& score = block.values[k][r];
        if (is_nan(score)) fail("the score of row ", block.first + r, " overflows in both directions");
        if (!is_finite(score)) score = std::signbit(score) ? -largest : largest;
      }
    }
  }
};

/// Writes a block to its rows of a row-major table that is `width` wide.
template <std::floating_point Scalar>
void write_rows(const Block& block, std::size_t width, Scalar* table) {
  for (std::size_t k = 0; k < width; ++k) {
    const double* source = block.values[k];
    Scalar* target = table + block.first * width + k;
    for (std::size_t r = 0; r < block.count; ++r) target[r * width] = static_cast<Scalar>(source[r]);
  }
}

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/fitted.ipp"
#endif
