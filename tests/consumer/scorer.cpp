// A server's use of the library: it scores with known coefficients, and has neither xtensor nor BLAS.

#include <array>
#include <cmath>

#include <xlogistic/scorer.hpp>

int main() {
  const xlogistic::Scorer<double> scorer(std::array{std::log(9.0)}, std::array{-std::log(3.0)});
  return std::abs(scorer.probability(std::array{1.0}) - 0.75) < 1e-12 ? 0 : 1;
}
