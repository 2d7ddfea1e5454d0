#pragma once

#include <cstddef>
#include <cstdint>

#include "xlogistic/core/rows.hpp"
#include "xlogistic/core/simd.hpp"

namespace xlogistic::detail {

/// The class of each row, from 0, and its weight. Past the last row, up to a whole line, the class is -1.
struct Targets {
  const std::int32_t* classes;
  /// Null when all are 1.
  const double* weights;

  template <std::size_t W>
  [[nodiscard]] XLOGISTIC_KERNEL Pack<W> weights_at(std::size_t i, const Pack<W>& label) const {
    return weights != nullptr ? Pack<W>::load(weights + i) : if_less(label, Pack<W>{}, Pack<W>{}, Pack<W>::all(1));
  }
};

/// The scores of the classes in `label`, for the rows from i.
template <std::size_t W>
XLOGISTIC_KERNEL Pack<W> own_scores(Rows<const double> scores, std::size_t classes, std::size_t i,
                                    const Pack<W>& label) {
  Pack<W> own{};
  Pack<W> index{};
  for (std::size_t k = 0; k < classes; ++k, index = index + 1)
    own = if_equal(label, index, Pack<W>::load(scores[k] + i), own);
  return own;
}

enum class WantLoss : bool { no, yes };
enum class Logarithm : bool { no, yes };

/// From scores to loss, residual and probability. Scores are scores[output][row], padded to whole lines.
class Family {
 public:
  Family(std::size_t classes, std::size_t outputs, Simd simd) : classes_(classes), outputs_(outputs), simd_(simd) {}
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  [[nodiscard]] std::size_t classes() const { return classes_; }
  [[nodiscard]] std::size_t outputs() const { return outputs_; }

  /// Replaces the scores by the residuals weight·(p - y). Returns Σ weight·log-loss, if wanted.
  virtual double residuals(Rows<double> scores, std::size_t count, Targets targets, WantLoss want) const = 0;

  /// Writes out[class][row], which may not overlap the scores.
  virtual void probabilities(Rows<const double> scores, std::size_t count, Logarithm logarithm,
                             Rows<double> out) const = 0;

 protected:
  [[nodiscard]] Simd simd() const { return simd_; }

 private:
  std::size_t classes_;
  std::size_t outputs_;
  Simd simd_;
};

}  // namespace xlogistic::detail
