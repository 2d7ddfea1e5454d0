#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "xlogistic/core/vector_math.hpp"
#include "xlogistic/family/family.hpp"

namespace xlogistic::detail {

/// Two classes, one score: p = 1/(1 + e⁻ᶻ) for class 1. Written in e^-|z|, which cannot overflow.
class Binomial final : public Family {
 public:
  explicit Binomial(Simd simd) : Family(2, 1, simd) {}

  double residuals(Rows<double> scores, std::size_t count, Targets targets, WantLoss want) const override {
    return XLOGISTIC_AT_WIDTH(simd(), residuals_at<W>(scores[0], count, targets, want));
  }

  /// The same for one row. A lone score is limited by latency, where the library's table-driven exp is quicker.
  static double row_residual(double score, std::int32_t label, double weight) {
    const double sign = 1 - 2 * label;
    return sign * weight / (1 + std::exp(std::min(-sign * score, 700.0)));
  }

  void probabilities(Rows<const double> scores, std::size_t count, Logarithm logarithm,
                     Rows<double> out) const override {
    XLOGISTIC_AT_WIDTH(simd(), probabilities_at<W>(scores[0], count, logarithm, out));
  }

 private:
  template <std::size_t W>
  XLOGISTIC_KERNEL static double residuals_at(double* scores, std::size_t count, Targets targets, WantLoss want) {
    using P = Pack<W>;
    P loss{};
    for (std::size_t i = 0; i < count; i += W) {
      const P label = P::load(targets.classes + i);
      const P weight = targets.weights_at(i, label);
      const P sign = P::all(1) - (label + label);
      const P score = P::load(scores + i);
      const P wrong = sign * score;  // the log-odds of the other class
      const P small = exp_of_negative(-magnitude(score));
      const P numerator = if_less(wrong, P{}, small, P::all(1));
      (sign * weight * numerator / (small + 1)).store(scores + i);
      if (want == WantLoss::yes) loss = multiply_add(weight, larger(wrong, P{}) + log_of_one_plus(small), loss);
    }
    return lane_sum(loss);
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL static void probabilities_at(const double* scores, std::size_t count, Logarithm logarithm,
                                                Rows<double> out) {
    using P = Pack<W>;
    for (std::size_t i = 0; i < count; i += W) {
      const P score = P::load(scores + i);
      const P small = exp_of_negative(-magnitude(score));
      const P likely = logarithm == Logarithm::yes ? -log_of_one_plus(small) : P::all(1) / (small + 1);
      const P unlikely = logarithm == Logarithm::yes ? likely - magnitude(score) : likely * small;
      if_less(score, P{}, likely, unlikely).store(out[0] + i);
      if_less(score, P{}, unlikely, likely).store(out[1] + i);
    }
  }
};

}  // namespace xlogistic::detail
