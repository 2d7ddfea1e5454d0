#pragma once

#include "xlogistic/model/fitted.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void Fitted::score(const Matrix& matrix, const Values& given_offsets,
                                    Callback<const Block&> visit) const {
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

XLOGISTIC_ENGINE void Fitted::probabilities(const Matrix& matrix, const Values& offsets, Logarithm logarithm,
                                            Callback<const Block&> visit) const {
  const auto family = this->family().make(matrix.execution().simd);
  score(matrix, offsets, [&](const Block& block) {
    // This many values, 16 kB, fit on any thread's stack and in the first-level cache.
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

XLOGISTIC_ENGINE void Fitted::predict(const Matrix& matrix, const Values& offsets, double threshold,
                                      std::int64_t* out) const {
  // Compared as scores: probabilities round to 0 and 1 long before scores do.
  const double cut = threshold == 0 ? -unbounded : threshold == 1 ? unbounded : std::log(threshold / (1 - threshold));
  score(matrix, offsets, [&](const Block& block) {
    for (std::size_t r = 0; r < block.count; ++r) {
      out[block.first + r] = classes.labels()[best_class(block.values, outputs(), r, cut)];
    }
  });
}

XLOGISTIC_ENGINE Vector Fitted::log_likelihoods(const Matrix& matrix, const Labels& labels, const Values& offsets,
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

}  // namespace xlogistic::detail
