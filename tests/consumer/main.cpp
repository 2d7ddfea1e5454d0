// A user's program. It checks a fit against its closed form, and prints what it was built with.

#include <cmath>
#include <iostream>

#include <xlogistic/xlogistic.hpp>

#ifdef __clang__
constexpr const char* compiler = "clang";
#else
constexpr const char* compiler = "gcc";
#endif

#ifdef XLOGISTIC_COMPILED
constexpr const char* engine = "compiled";
#else
constexpr const char* engine = "header-only";
#endif

int main() {
  // One event in four at x = 0, and three in four at x = 1: the slope is ln 9.
  const xt::xtensor<double, 2> X{{0}, {0}, {0}, {0}, {1}, {1}, {1}, {1}};
  const xt::xtensor<int, 1> y{1, 0, 0, 0, 1, 1, 1, 0};
  xlogistic::LogisticRegression<double> model;
  const xlogistic::FitReport report = model.fit(X, y);
  const double slope = model.coefficients()(0, 0);
  if (!report.converged() || !(std::abs(slope - std::log(9.0)) < 1e-4)) {
    std::cerr << "wrong fit: slope " << slope << ", " << report.message << '\n';
    return 1;
  }
  std::cout << compiler << ", xtensor 0." << XTENSOR_VERSION_MINOR << ", " << engine << '\n';
}
