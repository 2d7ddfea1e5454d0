#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <optional>

namespace xlogistic::detail {

/// P(|Z| > |z|). Taken from the tail itself, so it keeps its digits down to 1e-300.
inline double normal_tails(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

/// The regularised incomplete beta function Iₓ(a, b), divided by xᵃ·(1 - x)ᵇ/B(a, b). This is the continued fraction
/// 26.5.8 of Abramowitz and Stegun, by Lentz's method. It converges quickly for x < (a + 1)/(a + b + 2).
inline double beta_fraction(double a, double b, double x) {
  constexpr int most_terms = 10'000;
  constexpr double settled = 1e-15;
  double value = 1;
  double numerators = 1;
  double denominators = 0;
  const auto take = [&](double term) {
    numerators = 1 + term / numerators;
    denominators = 1 / (1 + term * denominators);
    value *= numerators * denominators;
    return std::abs(numerators * denominators - 1);
  };
  for (int n = 0; n < most_terms; ++n) {
    const double m = n;
    const double change = take(-(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)));
    if (change + take((m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))) < settled) break;
  }
  return 1 / (a * value);
}

/// Γ(a + ½)/Γ(a). std::lgamma would write to a global variable, and cancel for large a.
inline double gamma_half_ratio(double a) {
  // Γ overflows above 171. From here on the asymptotic series is good to 1e-14.
  constexpr double series_from = 170;
  if (a < series_from) return std::tgamma(a + 0.5) / std::tgamma(a);
  return std::sqrt(a) * std::exp(-1 / (8 * a) + 1 / (192 * a * a * a));
}

/// P(|T| > |t|) for Student's t, which is Iₓ(degrees/2, ½) at x = degrees/(degrees + t²).
inline double student_tails(double t, std::size_t degrees) {
  constexpr double largest_square = 1e300;
  const double a = static_cast<double>(degrees) / 2;
  const double ratio = std::min(t * t, largest_square) / (2 * a);
  const double x = 1 / (1 + ratio);
  const double front =
      std::exp(-a * std::log1p(ratio)) * std::sqrt(ratio * x) * gamma_half_ratio(a) * std::numbers::inv_sqrtpi;
  return x < (a + 1) / (a + 2.5) ? front * beta_fraction(a, 0.5, x) : 1 - front * beta_fraction(0.5, a, ratio * x);
}

/// The distribution of an estimate over its standard error: Student's t, or without degrees of freedom the normal.
class WaldDistribution {
 public:
  explicit WaldDistribution(double level, std::optional<std::size_t> degrees = {}) : degrees_(degrees) {
    double low = 0;
    while (tails(bound_) > 1 - level) bound_ *= 2;
    for (int halvings = 0; halvings < 100; ++halvings) {
      const double middle = (low + bound_) / 2;
      (tails(middle) > 1 - level ? low : bound_) = middle;
    }
  }

  [[nodiscard]] std::optional<std::size_t> degrees() const { return degrees_; }
  /// The two-sided p-value.
  [[nodiscard]] double tails(double z) const { return degrees_ ? student_tails(z, *degrees_) : normal_tails(z); }
  /// The z with P(|Z| ≤ z) = level.
  [[nodiscard]] double bound() const { return bound_; }

 private:
  std::optional<std::size_t> degrees_;
  double bound_ = 1;
};

inline double normal_bound(double level) { return WaldDistribution(level).bound(); }

/// P(χ² > statistic), by the finite sum that whole degrees of freedom have.
inline double chi_squared_tail(double statistic, std::size_t degrees) {
  if (statistic <= 0 || degrees == 0) return 1;
  const double x = statistic / 2;
  const bool is_odd = degrees % 2 == 1;
  // The terms are xᵃe⁻ˣ/Γ(a + 1), in logarithms so that none underflows on the way.
  double a = is_odd ? 0.5 : 0;
  double log_term = is_odd ? std::log(2 * std::sqrt(x / std::numbers::pi)) - x : -x;
  double sum = is_odd ? std::erfc(std::sqrt(x)) : 0;
  for (std::size_t n = 0; n < degrees / 2; ++n) {
    sum += std::exp(log_term);
    a += 1;
    log_term += std::log(x / a);
  }
  return std::min(sum, 1.0);
}

}  // namespace xlogistic::detail
