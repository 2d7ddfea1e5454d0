#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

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

  void base_scores(std::span<const double> class_totals, double* out) const override {
    out[0] = std::log(class_totals[1]) - std::log(class_totals[0]);
  }

  [[nodiscard]] std::vector<Edge> edges() const override { return {Edge{0}}; }

  /// The curvature is p·(1 - p).
  void weigh(Edge /*edge*/, const FittedRows& rows, double scale, double* out) const override {
    weigh_product(rows.probabilities[1], rows.probabilities[0], rows, scale, out);
  }

  void times_curvature(const FittedRows& rows, Rows<double> changes) const override {
    for (std::size_t i = 0; i < rows.count; ++i)
      changes[0][i] *= rows.targets.weight(i) * rows.probabilities[0][i] * rows.probabilities[1][i];
  }

  [[nodiscard]] double divergence(const FittedRows& rows, Rows<const double> changes) const override {
    double sum = 0;
    for (std::size_t i = 0; i < rows.count; ++i) {
      sum += divergence_of(rows.targets.weight(i) * rows.probabilities[0][i], -changes[0][i]) +
             divergence_of(rows.targets.weight(i) * rows.probabilities[1][i], changes[0][i]);
    }
    return sum;
  }

 private:
  /// Rows taken together. A product of this many numbers up to 2 cannot overflow.
  static constexpr std::size_t stretch = 256;

  template <std::size_t W>
  XLOGISTIC_KERNEL static double residuals_at(double* scores, std::size_t count, Targets targets, WantLoss want) {
    using P = Pack<W>;
    P loss{};
    for (std::size_t first = 0; first < count; first += stretch) {
      const std::size_t last = std::min(count, first + stretch);
      // A loop of their own keeps each chain short enough for the processor to overlap several.
      alignas(64) double smalls[stretch];
      for (std::size_t i = first; i < last; i += W)
        exp_of_negative(-magnitude(P::load(scores + i))).store(smalls + (i - first));
      // Without weights, Σ ln(1 + small) is one logarithm of a product. This is that product less 1.
      P excess{};
      for (std::size_t i = first; i < last; i += W) {
        const P label = P::load(targets.classes + i);
        const P weight = targets.weights_at(i, label);
        const P sign = P::all(1) - (label + label);
        const P wrong = sign * P::load(scores + i);  // the log-odds of the other class
        const P small = P::load(smalls + (i - first));
        (sign * weight * if_less(wrong, P{}, small, P::all(1)) / (small + 1)).store(scores + i);
        loss = multiply_add(weight, larger(wrong, P{}), loss);
        excess = multiply_add(excess, (weight * small + 1).settled(), weight * small);
      }
      if (want == WantLoss::no) continue;
      if (targets.weights == nullptr) loss += log_of_one_plus(excess);
      for (std::size_t i = first; targets.weights != nullptr && i < last; i += W)
        loss = multiply_add(P::load(targets.weights + i), log_of_one_plus(P::load(smalls + (i - first))), loss);
    }
    return want == WantLoss::yes ? lane_sum(loss) : 0;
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
