#pragma once

#include <algorithm>
#include <cmath>

#include "xlogistic/core/random.hpp"

namespace xlogistic::detail {

/// How many of `marked` items are among `drawn` that are taken without replacement from `population`. The time is
/// bounded, however large the three are.
inline double draw_hypergeometric(Random& random, double marked, double drawn, double population) {
  if (marked >= population || drawn >= population) return std::min(marked, drawn);
  if (marked > population / 2) return drawn - draw_hypergeometric(random, population - marked, drawn, population);
  if (drawn > population / 2) return marked - draw_hypergeometric(random, marked, population - drawn, population);
  if (marked == 0 || drawn == 0) return 0;

  // From this mean up the skewness is below 0.2, and a rounded normal variate serves.
  constexpr double normal_from = 30;
  const double most = std::min(marked, drawn);
  const double mean = drawn * (marked / population);
  if (mean >= normal_from) {
    const double variance = mean * (1 - marked / population) * ((population - drawn) / (population - 1));
    return std::clamp(std::round(mean + std::sqrt(variance) * random.normal()), 0.0, most);
  }

  // Inversion, with each probability as a multiple of P(0). The ratio is P(x + 1)/P(x).
  const auto ratio = [&](double x) {
    return (marked - x) / (population - marked - drawn + x + 1) * (drawn - x) / (x + 1);
  };
  constexpr double negligible = 1e-12;
  double total = 1;
  double last = 0;
  for (double term = 1; last < most && term > negligible * total; ++last) total += term *= ratio(last);
  double rest = random.uniform() * total - 1;
  double x = 0;
  for (double term = 1; x < last && rest >= 0; ++x) rest -= term *= ratio(x);
  return x;
}

}  // namespace xlogistic::detail
