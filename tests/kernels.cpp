#include <cmath>
#include <vector>

#include <xlogistic/matrix/cholesky.hpp>

#include "support/data.hpp"

namespace {

using namespace test;
namespace detail = xl::detail;

double ulps(double got, long double exact) {
  const auto rounded = static_cast<double>(exact);
  return static_cast<double>(std::abs(got - exact) /
                             (static_cast<long double>(std::nextafter(rounded, 1e308)) - rounded));
}

template <std::size_t W>
XLOGISTIC_KERNEL void apply_to_all(std::vector<double>& values, bool logarithm) {
  for (std::size_t i = 0; i < values.size(); i += W) {
    const auto x = detail::Pack<W>::load(&values[i]);
    (logarithm ? log_of_one_plus(x) : exp_of_negative(x)).store(&values[i]);
  }
}

/// Each width's results, the scalar one's too.
std::vector<std::vector<double>> at_each_width(const std::vector<double>& inputs, bool logarithm) {
  std::vector<std::vector<double>> results(1, inputs);
  apply_to_all<1>(results.back(), logarithm);
  for (const xl::Simd simd : widths()) {
    results.push_back(inputs);
    XLOGISTIC_AT_WIDTH(simd, apply_to_all<W>(results.back(), logarithm));
  }
  return results;
}

TEST_CASE("vector exp is within 2 units in the last place") {
  std::vector<double> inputs = uniforms(40'000, -708, 0, 1);
  for (const double power : uniforms(40'000, -60, 2, 2)) inputs.push_back(-std::exp2(power));
  for (const auto& results : at_each_width(inputs, false)) {
    double worst = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      worst = std::max(worst, ulps(results[i], std::exp(static_cast<long double>(inputs[i]))));
    CHECK(worst <= 2);
  }
  for (const auto& results : at_each_width({0, -0.0, -709, -750, -1e4, -1e18, -1e300, -1.7e308}, false)) {
    // Not against a list: with AVX-512 switched on, g++ 12.2 compiles {1, 1, 0, 0, 0, 0, 0, 0} to eight ones.
    for (std::size_t i = 0; i < results.size(); ++i) CHECK(results[i] == (i < 2 ? 1 : 0));
  }
}

TEST_CASE("vector log is within 3 units in the last place") {
  std::vector<double> inputs = uniforms(40'000, 0, 3, 3);
  for (const double power : uniforms(40'000, -900, 40, 4)) inputs.push_back(std::exp2(power));
  inputs[0] = 1;
  for (const auto& results : at_each_width(inputs, true)) {
    double worst = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      worst = std::max(worst, ulps(results[i], std::log1p(static_cast<long double>(inputs[i]))));
    CHECK(worst <= 3);
  }
}

TEST_CASE("a sparse Gram matrix is XᵀX, in one batch or several") {
  for (const std::size_t columns : {40U, 320U}) {
    const Table x = draw({.rows = 700, .columns = columns, .density = 0.2}).x;
    const auto stored = to_csr(x);
    const std::vector<double> weights = uniforms(700, 0, 2, 1);
    const detail::Symmetric gram =
        detail::borrow(stored, {})
            ->gram({detail::all_indices(700), weights.data(), detail::all_indices(columns), nullptr});
    double worst = 0;
    for (std::size_t a = 0; a <= columns; a += 5) {
      for (std::size_t b = a; b <= columns; ++b) {
        double sum = 0;
        for (std::size_t i = 0; i < 700; ++i) sum += weights[i] * (a > 0 ? x(i, a - 1) : 1) * (b > 0 ? x(i, b - 1) : 1);
        worst = std::max(worst, std::abs(gram[a][b] - sum));
      }
    }
    CHECK(worst < 1e-10);
  }
}

/// XᵀX with 1 added to the diagonal of the first `ridged` columns.
detail::Symmetric cross_product(const Table& x, std::size_t ridged) {
  detail::Symmetric matrix(x.shape()[1]);
  for (std::size_t a = 0; a < matrix.size(); ++a) {
    for (std::size_t b = a; b < matrix.size(); ++b) {
      for (std::size_t i = 0; i < x.shape()[0]; ++i) matrix[a][b] += x(i, a) * x(i, b);
    }
    matrix[a][a] += a < ridged ? 1 : 0;
  }
  return matrix;
}

TEST_CASE("Cholesky solves at every width and size") {
  for (const xl::Simd simd : widths()) {
    for (const std::size_t size : {1U, 5U, 16U, 17U, 131U}) {
      detail::Symmetric matrix = cross_product(draw({.rows = 50, .columns = size}).x, size);
      const std::vector<double> solution = uniforms(size, -1, 1, size);
      std::vector<double> product(size);
      for (std::size_t a = 0; a < size; ++a) {
        for (std::size_t b = 0; b < size; ++b) product[a] += matrix.at(a, b) * solution[b];
      }
      detail::Cholesky(matrix, simd).solve(product.data());
      CHECK(distance(product, solution) < 1e-11);
    }
  }
}

TEST_CASE("Cholesky drops the later of dependent columns") {
  Table x = draw({.rows = 60, .columns = 30}).x;
  for (std::size_t i = 0; i < 60; ++i) {
    x(i, 4) = x(i, 0) - 3 * x(i, 2);
    x(i, 20) = x(i, 19) + x(i, 4);
    x(i, 25) = 0;
  }
  CHECK(detail::Cholesky(cross_product(x, 0), xl::widest_simd()).dropped() == std::vector<std::size_t>{4, 20, 25});
}

}  // namespace
