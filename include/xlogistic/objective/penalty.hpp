#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "xlogistic/core/array.hpp"
#include "xlogistic/core/as_array.hpp"
#include "xlogistic/core/simd.hpp"
#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// Stands for no bound. Finite, because -ffast-math assumes that everything is.
inline constexpr double unbounded = std::numeric_limits<double>::max();

/// The proximal operator of threshold·|v|.
inline double soft_threshold(double v, double threshold) { return v - std::clamp(v, -threshold, threshold); }

/// Σⱼ factorⱼ·(l2/2·‖unitⱼ·wⱼ‖² + l1·‖unitⱼ·wⱼ‖₁), with lowerⱼ ≤ wⱼ ≤ upperⱼ.
/// The arrays have one more entry than X has columns: the intercept, whose factor is 0.
struct Penalty {
  Penalty(std::size_t columns, double l1_strength, double l2_strength)
      : l1(l1_strength), l2(l2_strength), factors(columns + 1, 1), units(columns + 1, 1) {
    factors[columns] = 0;
  }

  double l1;
  double l2;
  Vector factors;
  Vector units;
  /// Whether the units are the columns' standard deviations. They are measured before a policy sees them.
  bool standardize = false;
  /// Both empty when nothing is bounded.
  Vector lower;
  Vector upper;

  /// The strengths of the L2 and L1 terms for one column.
  [[nodiscard]] double ridge(std::size_t column) const { return times_square(l2 * factors[column], units[column]); }
  [[nodiscard]] double lasso(std::size_t column) const { return lasso(column, l1); }
  [[nodiscard]] double lasso(std::size_t column, double strength) const {
    return strength * factors[column] * units[column];
  }
  /// Whether the column is unpenalised. The strengths above can underflow to 0, so they do not decide that.
  [[nodiscard]] bool spares(std::size_t column) const {
    return (l1 == 0 && l2 == 0) || factors[column] == 0 || units[column] == 0;
  }

  [[nodiscard]] bool has_bounds() const { return !lower.empty(); }
  [[nodiscard]] bool is_smooth() const { return l1 == 0 && !has_bounds(); }
  [[nodiscard]] double lowest(std::size_t column) const { return has_bounds() ? lower[column] : -unbounded; }
  [[nodiscard]] double highest(std::size_t column) const { return has_bounds() ? upper[column] : unbounded; }

  [[nodiscard]] bool allows_zero(std::size_t column) const { return lowest(column) <= 0 && highest(column) >= 0; }
  [[nodiscard]] bool allows_zero() const {
    for (std::size_t j = 0; j < lower.size(); ++j) {
      if (!allows_zero(j)) return false;
    }
    return true;
  }

  /// Whether the coefficient can grow without end, at no cost, in the direction of `sign`.
  [[nodiscard]] bool lets_grow(std::size_t column, double sign) const {
    return spares(column) && (sign > 0 ? highest(column) == unbounded : lowest(column) == -unbounded);
  }
  [[nodiscard]] bool lets_grow(std::size_t column) const { return lets_grow(column, 1) || lets_grow(column, -1); }
  [[nodiscard]] bool is_free(std::size_t column) const { return lets_grow(column, 1) && lets_grow(column, -1); }

  [[nodiscard]] double value(std::size_t column, double w) const {
    return times_square(ridge(column) / 2, w) + lasso(column) * std::abs(w);
  }

  /// The proximal operator of the part that the objective's gradient leaves out, which is the L1 term and the bounds:
  ///
  ///     v ← the w within the bounds that minimises L1(w) + Σₚ (wₚ - vₚ)²/(2·stepₚ)
  ///
  /// It takes all the parameters at once, since a penalty on groups could not treat them one by one. There is one step
  /// for all or one for each. See Parikh and Boyd (2014), Proximal Algorithms, section 6.
  void apply_proximal(Vector& v, std::span<const double> steps) const {
    const std::size_t outputs = v.size() / factors.size();
    if (outputs * factors.size() != v.size())
      fail(v.size(), " parameters do not divide among ", factors.size() - 1, " columns and the intercept");
    if (steps.size() != 1 && steps.size() != v.size())
      fail("there are ", v.size(), " parameters but ", steps.size(), " steps");
    for (const double step : steps) {
      if (step < 0) fail("a proximal step must be at least 0, but is ", step);
    }
    for (std::size_t j = 0; j < factors.size(); ++j) {
      for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p)
        v[p] = proximal(j, v[p], steps[steps.size() == 1 ? 0 : p]);
    }
  }

  /// The same for one coefficient of a column: a soft threshold, and then the bounds.
  [[nodiscard]] double proximal(std::size_t column, double v, double step) const {
    return std::clamp(soft_threshold(v, step * lasso(column)), lowest(column), highest(column));
  }

  /// The same for xtensor expressions.
  template <Expression E>
  [[nodiscard]] xt::xtensor<double, 1> proximal(const E& v, double step) const {
    Vector w = to_vector(v);
    apply_proximal(w, {&step, 1});
    return to_array(w);
  }

  template <Expression E, Expression Steps>
  [[nodiscard]] xt::xtensor<double, 1> proximal(const E& v, const Steps& steps) const {
    Vector w = to_vector(v);
    apply_proximal(w, to_vector(steps));
    return to_array(w);
  }

  /// The penalty of `outputs` coefficients in each of some columns. Their `gradient`, unless null, is scaled and then
  /// gains the L2 term's. The vectors run along the columns for one output, and otherwise along the outputs.
  template <std::size_t W>
  XLOGISTIC_KERNEL double apply(Range columns, std::size_t outputs, const double* parameters, double* gradient,
                                double scale) const {
    const auto add = [&]<std::size_t Lanes>(std::size_t p, const Pack<Lanes>& ridges, const Pack<Lanes>& lassos,
                                            Pack<Lanes>& sum) XLOGISTIC_INLINED {
      const auto w = Pack<Lanes>::load(parameters + p);
      const auto slope = (ridges * w).settled();
      sum += multiply_add((slope * 0.5).settled(), w, lassos * magnitude(w));
      if (gradient != nullptr)
        multiply_add(Pack<Lanes>::load(gradient + p), Pack<Lanes>::all(scale), slope).store(gradient + p);
    };
    using P = Pack<W>;
    P sum{};
    Pack<1> rest{};
    std::size_t j = columns.begin;
    for (; outputs == 1 && j + W <= columns.end; j += W) {
      const P factor = P::load(&factors[j]);
      const P unit = P::load(&units[j]);
      add(j, ((factor * l2).settled() * unit).settled() * unit, factor * l1 * unit, sum);
    }
    for (; j < columns.end; ++j) {
      const Pack<1> own_ridge{ridge(j)};
      const Pack<1> own_lasso{lasso(j)};
      std::size_t p = j * outputs;
      for (; p + W <= (j + 1) * outputs; p += W) add(p, P::all(own_ridge[0]), P::all(own_lasso[0]), sum);
      for (; p < (j + 1) * outputs; ++p) add(p, own_ridge, own_lasso, rest);
    }
    return lane_sum(sum) + rest[0];
  }

  /// For a copy of some columns.
  [[nodiscard]] Penalty select(Indices columns) const {
    Penalty part(columns.size(), l1, l2);
    if (has_bounds()) {
      part.lower = Vector(columns.size() + 1, -unbounded);
      part.upper = Vector(columns.size() + 1, unbounded);
    }
    for (std::size_t c = 0; c < columns.size(); ++c) {
      part.factors[c] = factors[columns[c]];
      part.units[c] = units[columns[c]];
      if (!has_bounds()) continue;
      part.lower[c] = lower[columns[c]];
      part.upper[c] = upper[columns[c]];
    }
    return part;
  }
};

}  // namespace xlogistic::detail
