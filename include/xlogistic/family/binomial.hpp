#pragma once

#include <cstddef>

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

  void row_residuals(double* scores, Targets target) const override {
    XLOGISTIC_AT_WIDTH(simd(), residuals_at<1>(scores, 1, target, WantLoss::no));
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
      // Chosen by arithmetic: at width 1 a branch on the sign would often be mispredicted.
      const P numerator = larger(small, smaller(wrong * 0x1p1000, P::all(1)));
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
