#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace xlogistic::detail {

/// P(|Z| > |z|). Taken from the tail itself, so it keeps its digits down to 1e-300.
inline double normal_tails(double z) { return std::erfc(std::abs(z) / std::numbers::sqrt2); }

/// The z with P(|Z| ≤ z) = level.
inline double normal_bound(double level) {
  double low = 0;
  double high = 40;
  for (int halvings = 0; halvings < 100; ++halvings) {
    const double middle = (low + high) / 2;
    (normal_tails(middle) > 1 - level ? low : high) = middle;
  }
  return high;
}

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
