#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "xlogistic/core/vector_math.hpp"
#include "xlogistic/family/family.hpp"

namespace xlogistic::detail {

/// K classes, K scores: p = softmax(z).
class Multinomial final : public Family {
 public:
  Multinomial(std::size_t classes, Simd simd) : Family(classes, classes, simd) {}

  double residuals(Rows<double> scores, std::size_t count, Targets targets, WantLoss want) const override {
    return XLOGISTIC_AT_WIDTH(simd(), residuals_at<W>(scores, classes(), count, targets, want));
  }

  /// The same for one row, whose scores lie side by side.
  static void row_residuals(double* scores, std::size_t classes, Targets target) {
    residuals_at<1>({scores, 1}, classes, 1, target, WantLoss::no);
  }

  void probabilities(Rows<const double> scores, std::size_t count, Logarithm logarithm,
                     Rows<double> out) const override {
    XLOGISTIC_AT_WIDTH(simd(), probabilities_at<W>(scores, classes(), count, logarithm, out));
  }

  void base_scores(std::span<const double> class_totals, double* out) const override {
    for (std::size_t k = 0; k < classes(); ++k) out[k] = std::log(class_totals[k]) - std::log(class_totals[0]);
  }

  [[nodiscard]] std::vector<Edge> edges() const override {
    std::vector<Edge> pairs;
    for (std::size_t k = 0; k < classes(); ++k) {
      for (std::size_t l = k + 1; l < classes(); ++l) pairs.push_back({k, l});
    }
    return pairs;
  }

  /// The edge between two classes weighs pₖ·pₗ.
  void weigh(Edge edge, const FittedRows& rows, double scale, double* out) const override {
    weigh_product(rows.probabilities[edge.output], edge.other ? rows.probabilities[*edge.other] : nullptr, rows, scale,
                  out);
  }

  /// pₖ·(zₖ - Σ pₗ·zₗ). The changes are measured from the row's own class, so that nothing cancels when its p is
  /// near 1.
  void times_curvature(const FittedRows& rows, Rows<double> changes) const override {
    for (std::size_t i = 0; i < rows.count; ++i) {
      const double own = changes[static_cast<std::size_t>(rows.targets.classes[i])][i];
      double mean = 0;
      for (std::size_t k = 0; k < classes(); ++k) mean += rows.probabilities[k][i] * (changes[k][i] -= own);
      for (std::size_t k = 0; k < classes(); ++k)
        changes[k][i] = rows.targets.weight(i) * rows.probabilities[k][i] * (changes[k][i] - mean);
    }
  }

  [[nodiscard]] double divergence(const FittedRows& rows, Rows<const double> changes) const override {
    double sum = 0;
    for (std::size_t k = 0; k < classes(); ++k) {
      for (std::size_t i = 0; i < rows.count; ++i)
        sum += divergence_of(rows.targets.weight(i) * rows.probabilities[k][i], changes[k][i]);
    }
    return sum;
  }

 private:
  /// Σ eᶻ = e^highest·(1 + rest). Keeping `rest` apart keeps 1 - p exact for a class that is nearly certain.
  template <std::size_t W>
  struct Exponentials {
    Pack<W> highest;
    Pack<W> rest;
  };

  /// Writes e^(z - highest) for the rows from i.
  template <std::size_t W>
  XLOGISTIC_KERNEL static Exponentials<W> exponentiate(Rows<const double> scores, std::size_t classes, std::size_t i,
                                                       Rows<double> out) {
    using P = Pack<W>;
    P highest = P::load(scores[0] + i);
    for (std::size_t k = 1; k < classes; ++k) highest = larger(highest, P::load(scores[k] + i));
    P below{};
    P ties = P::all(-1);
    for (std::size_t k = 0; k < classes; ++k) {
      const P gap = P::load(scores[k] + i) - highest;
      const P term = exp_of_negative(gap);
      term.store(out[k] + i);
      below += if_less(gap, P{}, term, P{});
      ties += if_less(gap, P{}, P{}, term);
    }
    return {highest, below + magnitude(ties)};
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL static double residuals_at(Rows<double> scores, std::size_t classes, std::size_t count,
                                              Targets targets, WantLoss want) {
    using P = Pack<W>;
    P loss{};
    for (std::size_t i = 0; i < count; i += W) {
      const P label = P::load(targets.classes + i);
      const P weight = targets.weights_at(i, label);
      const P own = own_scores<W>(scores, classes, i, label);
      const auto [highest, rest] = exponentiate<W>(scores, classes, i, scores);
      const P scale = weight / (rest + 1);
      P index{};
      for (std::size_t k = 0; k < classes; ++k, index = index + 1) {
        const P term = P::load(scores[k] + i);
        (scale * if_equal(label, index, -(magnitude(term - 1) + rest), term)).store(scores[k] + i);
      }
      if (want == WantLoss::yes) loss = multiply_add(weight, (highest - own).settled() + log_of_one_plus(rest), loss);
    }
    return lane_sum(loss);
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL static void probabilities_at(Rows<const double> scores, std::size_t classes, std::size_t count,
                                                Logarithm logarithm, Rows<double> out) {
    using P = Pack<W>;
    for (std::size_t i = 0; i < count; i += W) {
      const auto [highest, rest] = exponentiate<W>(scores, classes, i, out);
      if (logarithm == Logarithm::yes) {
        const P total = log_of_one_plus(rest);
        for (std::size_t k = 0; k < classes; ++k)
          ((P::load(scores[k] + i) - highest).settled() - total).store(out[k] + i);
      } else {
        const P scale = P::all(1) / (rest + 1);
        for (std::size_t k = 0; k < classes; ++k) (P::load(out[k] + i) * scale).store(out[k] + i);
      }
    }
  }
};

}  // namespace xlogistic::detail
