#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/matrix/vector_kernels.hpp"
#include "xlogistic/stats/likelihood_ratio.hpp"

namespace xlogistic {
namespace detail {

/// The span of a sketch's columns, as an orthonormal basis.
class SketchedSpan {
 public:
  explicit SketchedSpan(const ModelSketch& sketch)
      : run_(sketch.run), buckets_((sketch.combination.size() - 1) / sketch.run + 1) {
    for (Vector column : sketch.columns) {
      project_out(column);
      const double length = length_of(column);
      if (length == 0 || basis_.size() == buckets_) continue;
      for (double& value : column) value /= length;
      basis_.push_back(std::move(column));
    }
  }

  /// Whether a - b lies in the span. Both are in narrow buckets, and an empty one is 0.
  [[nodiscard]] bool contains(const Vector& a, const Vector& b = {}) const {
    // The same column may have come once in double and once in single precision.
    constexpr double tolerance = 1e-6;
    Vector difference(buckets_);
    for (std::size_t n = 0; n < a.size(); ++n) difference[n / run_] += a[n];
    for (std::size_t n = 0; n < b.size(); ++n) difference[n / run_] -= b[n];
    project_out(difference);
    return length_of(difference) <= tolerance * (length_of(a) + length_of(b));
  }

 private:
  [[nodiscard]] double length_of(const Vector& v) const { return std::sqrt(dot(simd_, v.data(), v.data(), v.size())); }

  /// Gram-Schmidt. A second round removes what rounding left in the first.
  void project_out(Vector& v) const {
    for (int round = 0; round < 2; ++round) {
      for (const Vector& unit : basis_)
        add_scaled(simd_, v.data(), -dot(simd_, v.data(), unit.data(), buckets_), unit.data(), buckets_, v.data());
    }
  }

  Simd simd_ = widest_simd();
  std::size_t run_;
  std::size_t buckets_;
  std::vector<Vector> basis_;
};

inline void require_likelihood(const Summary& summary) {
  if (!summary.weighting.has_likelihood())
    fail("sampling weights and class weights give no likelihood, so there is no likelihood-ratio test; use the errors");
  if (summary.is_imputed) fail("single imputation passes guesses off as data, so there is no likelihood-ratio test");
  if (!summary.is_maximum_likelihood)
    fail("a likelihood-ratio test needs fits that reached the maximum likelihood, with no penalty");
  if (summary.covariance_kind != Covariance::classical)
    fail("a likelihood-ratio test trusts the model, so it needs the classical covariance");
}

inline void require_nested(const Summary& smaller, const Summary& larger) {
  const ModelSketch& inner = smaller.sketch;
  const ModelSketch& outer = larger.sketch;
  if (inner.rows != outer.rows)
    fail("the models were fitted to different rows: ", inner.rows, " and ", outer.rows, " of them");
  if (inner.checksum != outer.checksum)
    fail("the models were fitted to different rows: their labels, their weights or their order differ");
  if (smaller.parameters >= larger.parameters) {
    fail("the first model must have fewer parameters than the second, but they have ", smaller.parameters, " and ",
         larger.parameters);
  }
  const SketchedSpan span(outer);
  if (!span.contains(inner.combination)) {
    fail(
        "the models are not nested: the first has a column, or an intercept, that is no combination of the second's "
        "columns on these rows");
  }
  if (!span.contains(inner.offsets, outer.offsets))
    fail("the models are not nested: their offsets differ, and not by a combination of the second's columns");
}

}  // namespace detail

XLOGISTIC_ENGINE LikelihoodRatioTest likelihood_ratio_test(const Summary& smaller, const Summary& larger) {
  detail::require_likelihood(smaller);
  detail::require_likelihood(larger);
  detail::require_nested(smaller, larger);
  // What the two fits may fall short of their maxima, relative to the log-likelihood.
  constexpr double slack = 1e-9;
  const double gain = larger.log_likelihood - smaller.log_likelihood;
  if (gain < slack * (smaller.log_likelihood - 1))
    detail::fail("the models are not nested: the larger fits worse, so it does not contain the smaller");
  return detail::likelihood_ratio(gain, larger.parameters - smaller.parameters);
}

}  // namespace xlogistic
