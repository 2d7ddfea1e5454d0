#pragma once

// Scores one row at a time. Needs neither xtensor nor BLAS.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "xlogistic/core/error.hpp"
#include "xlogistic/matrix/sparse_kernels.hpp"

namespace xlogistic {
namespace detail {

inline double logistic(double score) {
  // Not far below this the exponential overflows, which -ffast-math does not allow for.
  constexpr double lowest_score = -700;
  return score < lowest_score ? 0 : 1 / (1 + std::exp(-score));
}

}  // namespace detail

/// A sparse row: values[p] is in column indices[p].
template <std::floating_point Scalar, std::integral Index>
struct SparseRow {
  std::span<const Scalar> values;
  std::span<const Index> indices;
};

template <std::floating_point Scalar, std::integral Index>
SparseRow(std::span<const Scalar>, std::span<const Index>) -> SparseRow<Scalar, Index>;

/// An immutable model. Scoring allocates nothing, and any number of threads may share one Scorer.
/// A row is a span of all features or a SparseRow. A bad row throws Error, or aborts if exceptions are turned off.
template <std::floating_point Scalar = double>
class Scorer {
 public:
  using DenseRow = std::span<const Scalar>;

  /// `coefficients` is outputs × features, row by row; two classes have one output. `classes` default to 0, 1, ….
  Scorer(std::span<const Scalar> coefficients, std::span<const Scalar> intercepts,
         std::span<const std::int64_t> classes = {})
      : coefficients_(coefficients.begin(), coefficients.end()),
        intercepts_(intercepts.begin(), intercepts.end()),
        classes_(classes.begin(), classes.end()),
        features_(intercepts.empty() ? 0 : coefficients.size() / intercepts.size()) {
    if (intercepts.empty() || features_ * outputs() != coefficients.size()) {
      detail::fail(coefficients.size(), " coefficients do not divide among ", intercepts.size(), " intercepts");
    }
    const std::size_t count = std::max<std::size_t>(outputs(), 2);
    for (std::size_t k = 0; classes.empty() && k < count; ++k) classes_.push_back(static_cast<std::int64_t>(k));
    if (classes_.size() != count)
      detail::fail("these coefficients need ", count, " classes, but there are ", classes.size());
    for (const auto* values : {&coefficients_, &intercepts_}) {
      if (!std::ranges::all_of(*values, detail::is_finite)) detail::fail("coefficients and intercepts must be finite");
    }
  }

  [[nodiscard]] std::size_t features() const { return features_; }
  [[nodiscard]] std::size_t outputs() const { return intercepts_.size(); }
  [[nodiscard]] std::span<const std::int64_t> classes() const { return classes_; }

  [[nodiscard]] Scalar score(DenseRow row, std::size_t output = 0) const {
    return static_cast<Scalar>(score_of(row, output));
  }
  template <std::integral Index>
  [[nodiscard]] Scalar score(const SparseRow<Scalar, Index>& row, std::size_t output = 0) const {
    return static_cast<Scalar>(score_of(row, output));
  }

  /// For two classes: the probability of the second.
  [[nodiscard]] Scalar probability(DenseRow row) const { return probability_of(row); }
  template <std::integral Index>
  [[nodiscard]] Scalar probability(const SparseRow<Scalar, Index>& row) const {
    return probability_of(row);
  }

  /// Writes one probability for each class.
  void probabilities(DenseRow row, std::span<Scalar> out) const { probabilities_of(row, out); }
  template <std::integral Index>
  void probabilities(const SparseRow<Scalar, Index>& row, std::span<Scalar> out) const {
    probabilities_of(row, out);
  }

  /// The most probable label.
  [[nodiscard]] std::int64_t predict(DenseRow row) const { return label_of(row); }
  template <std::integral Index>
  [[nodiscard]] std::int64_t predict(const SparseRow<Scalar, Index>& row) const {
    return label_of(row);
  }

 private:
  template <class Row>
  static constexpr bool is_row = std::same_as<Row, DenseRow> || requires(const Row& row) { row.indices; };

  [[nodiscard]] double score_of(DenseRow row, std::size_t output) const {
    if (row.size() != features_)
      detail::fail("the row has ", row.size(), " values but the model has ", features_, " features");
    using P = detail::Pack<detail::portable_width>;
    constexpr std::size_t width = detail::portable_width;
    const double* w = weights(output);
    P sums[4] = {};
    std::size_t j = 0;
    for (; j + 4 * width <= features_; j += 4 * width) {
      XLOGISTIC_UNROLL
      for (std::size_t u = 0; u < 4; ++u)
        sums[u] = multiply_add(P::load(&row[j + u * width]), P::load(w + j + u * width), sums[u]);
    }
    double sum = intercepts_[output] + lane_sum(sums[0] + sums[1] + (sums[2] + sums[3]));
    for (; j < features_; ++j) sum += w[j] * row[j];
    return detail::is_finite(sum) ? sum : saturated(sum, row, std::identity{});
  }

  template <std::integral Index>
  [[nodiscard]] double score_of(const SparseRow<Scalar, Index>& row, std::size_t output) const {
    if (row.values.size() != row.indices.size())
      detail::fail("the row has ", row.values.size(), " values but ", row.indices.size(), " indices");
    for (const Index j : row.indices) {
      if (static_cast<std::size_t>(j) >= features_)
        detail::fail("the row has index ", +j, ", outside the model's ", features_, " features");
    }
    const double* w = weights(output);
    const double sum =
        intercepts_[output] +
        detail::StoredValues<Scalar, Index>{row.values.data(), row.indices.data(), row.values.size()}.dot(w);
    return detail::is_finite(sum) ? sum : saturated(sum, row.values, [&](std::size_t p) { return +row.indices[p]; });
  }

  [[nodiscard]] const double* weights(std::size_t output) const {
    if (output >= outputs()) detail::fail("the model has ", outputs(), " outputs, so there is no output ", output);
    return coefficients_.data() + output * features_;
  }

  /// A sum that is not finite comes from a bad value, which throws, or from overflow, where the sign is enough.
  template <std::invocable<std::size_t> ColumnOf>
  static double saturated(double sum, DenseRow values, const ColumnOf& column_of) {
    for (std::size_t p = 0; p < values.size(); ++p) {
      if (!detail::is_finite(values[p])) detail::fail("the row has ", values[p], " in column ", column_of(p));
    }
    if (detail::is_nan(sum)) detail::fail("the row's score overflows in both directions");
    return std::copysign(std::numeric_limits<double>::max() / 2, sum);
  }

  static Scalar logistic(double score) { return static_cast<Scalar>(detail::logistic(score)); }

  template <class Row>
    requires is_row<Row>
  [[nodiscard]] Scalar probability_of(const Row& row) const {
    if (classes_.size() != 2) detail::fail("probability() needs two classes, but the model has ", classes_.size());
    return logistic(outputs() == 1 ? score_of(row, 0) : score_of(row, 1) - score_of(row, 0));
  }

  template <class Row>
    requires is_row<Row>
  void probabilities_of(const Row& row, std::span<Scalar> out) const {
    if (out.size() != classes_.size())
      detail::fail("the model has ", classes_.size(), " classes, but there is room for ", out.size());
    if (outputs() == 1) {
      const double z = score_of(row, 0);
      out[0] = logistic(-z);
      out[1] = logistic(z);
      return;
    }
    constexpr double largest = std::numeric_limits<Scalar>::max() / 2;
    for (std::size_t k = 0; k < out.size(); ++k)
      out[k] = static_cast<Scalar>(std::clamp(score_of(row, k), -largest, largest));
    const Scalar highest = *std::ranges::max_element(out);
    Scalar total = 0;
    for (Scalar& value : out) total += value = std::exp(value - highest);
    for (Scalar& value : out) value /= total;
  }

  template <class Row>
    requires is_row<Row>
  [[nodiscard]] std::int64_t label_of(const Row& row) const {
    double highest = score_of(row, 0);
    std::size_t best = outputs() == 1 && highest >= 0 ? 1 : 0;
    for (std::size_t k = 1; k < outputs(); ++k) {
      const double z = score_of(row, k);
      best = z > highest ? k : best;
      highest = std::max(highest, z);
    }
    return classes_[best];
  }

  std::vector<double> coefficients_;
  std::vector<double> intercepts_;
  std::vector<std::int64_t> classes_;
  std::size_t features_;
};

}  // namespace xlogistic

#endif
