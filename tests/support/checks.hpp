#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <string>
#include <vector>
#include <xlogistic/xlogistic.hpp>

namespace xl = xlogistic;

namespace test {

using Table = xt::xtensor<double, 2>;
using Labels = xt::xtensor<int, 1>;
using Model = xl::LogisticRegression<double>;

/// Equal to within `tolerance`, relative to the larger of `expected` and `scale`.
inline doctest::Approx near(double expected, double tolerance, double scale = 0) {
  return doctest::Approx(expected).epsilon(tolerance).scale(scale + 1e-300);
}

/// The largest absolute difference; 1e300 if the sizes differ or a value is not finite.
inline double distance(const xl::Values& a, const xl::Values& b) {
  if (a.size() != b.size()) return 1e300;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    largest = std::max(largest, xl::detail::is_finite(a[i] - b[i]) ? std::abs(a[i] - b[i]) : 1e300);
  }
  return largest;
}

inline double distance(const Model& a, const Model& b) {
  return std::max(distance(a.coefficients(), b.coefficients()), distance(a.intercepts(), b.intercepts()));
}

/// The message of the Error that `call` throws, or nothing.
template <std::invocable Call>
std::string error_of(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const xl::Error& error) {
    return error.what();
  }
  return {};
}

/// Every width that this processor runs.
inline std::vector<xl::Simd> widths() {
  std::vector<xl::Simd> found;
  for (const xl::Simd simd : {xl::Simd::portable, xl::Simd::avx2, xl::Simd::avx512}) {
    if (simd <= xl::widest_simd()) found.push_back(simd);
  }
  return found;
}

}  // namespace test

/// Checks that the expression throws an Error whose message contains `text`.
#define CHECK_REFUSED(text, ...)                                                     \
  do {                                                                               \
    const std::string refusal = test::error_of([&] { return __VA_ARGS__; });         \
    CHECK_MESSAGE(refusal.find(text) != std::string::npos, "got \"", refusal, "\""); \
  } while (false)
