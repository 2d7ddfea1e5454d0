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

  [[nodiscard]] std::size_t outputs() const { return outputs_for(classes.size()); }

  void require_columns(const Matrix& matrix) const {
    if (matrix.columns() != columns) fail("X has ", matrix.columns(), " columns but the model has ", columns);
  }

  /// Calls visit(block) with the scores of every row, from several threads.
  void score(const Matrix& matrix, const Values& given_offsets, Callback<const Block&> visit) const {
    require_columns(matrix);
    const RowTable offsets = read_offsets(given_offsets, matrix.rows(), outputs());
    run_shares(matrix.rows(), matrix.parts(outputs()), [&](std::size_t /*part*/, Range rows) {
      bool found_finite = false;
      const auto on_block = [&](const Block& block) {
        if (!complete_scores(matrix.execution().simd, block, outputs(), &parameters[columns * outputs()], nullptr,
                             offsets)) {
          if (!std::exchange(found_finite, true)) matrix.require_finite();
          saturate(block);
        }
        visit(block);
      };
      matrix.run({outputs(), parameters.data(), on_block}, rows);
    });
  }

  /// The same with one value for each class.
  void probabilities(const Matrix& matrix, const Values& offsets, Logarithm logarithm,
                     Callback<const Block&> visit) const {
    const auto family = make_family(classes.size(), matrix.execution().simd);
    score(matrix, offsets, [&](const Block& block) {
      constexpr std::size_t room = 2048;
      alignas(64) double small[room];
      const std::size_t stride =
          std::min(round_up(block.count), std::max(line_width, room / classes.size() / line_width * line_width));
      Vector large = stride * classes.size() > room ? Vector(stride * classes.size()) : Vector();
      const Rows<double> out{large.empty() ? small : large.data(), stride};
      for (std::size_t done = 0; done < block.count; done += stride) {
        const std::size_t count = std::min(stride, block.count - done);
        family->probabilities(block.values.from(0, done), count, logarithm, out);
        visit({block.first + done, count, out});
      }
    });
  }

  /// With two classes, the larger label wins when its probability is at least `threshold`.
  void predict(const Matrix& matrix, const Values& offsets, double threshold, std::int64_t* out) const {
    // Compared as scores: probabilities round to 0 and 1 long before scores do.
    const double cut = threshold == 0 ? -unbounded : threshold == 1 ? unbounded : std::log(threshold / (1 - threshold));
    score(matrix, offsets, [&](const Block& block) {
      for (std::size_t r = 0; r < block.count; ++r) {
        out[block.first + r] = classes.labels()[best_class(block.values, outputs(), r, cut)];
      }
    });
  }

  /// Each row's log-probability of its own label.
  [[nodiscard]] Vector log_likelihoods(const Matrix& matrix, const Labels& labels, const Values& offsets,
                                       const Vector& weights) const {
    Vector result(matrix.rows());
    probabilities(matrix, offsets, Logarithm::yes, [&](const Block& block) {
      for (std::size_t r = 0, i = block.first; r < block.count; ++r, ++i) {
        if (!weights.empty() && weights[i] == 0) continue;
        const std::int32_t place = classes.find(labels[i]);
        if (place < 0) fail("y has the label ", labels[i], " at row ", i, ", which is not one of the model's classes");
        result[i] = block.values[static_cast<std::size_t>(place)][r];
      }
    });
    return result;
  }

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
