// The library's own dense kernels against BLAS and LAPACK, by processor time on one thread.
//
// Run it with OPENBLAS_NUM_THREADS=1. If OpenBLAS does not know the processor, name its kind in OPENBLAS_CORETYPE.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <limits>
#include <vector>
#include <xlogistic/core/random.hpp>
#include <xlogistic/matrix/borrow.hpp>
#include <xlogistic/matrix/cholesky.hpp>
#include <xtensor-blas/xlinalg.hpp>

namespace {

namespace xl = xlogistic;
using xl::detail::Cholesky;
using xl::detail::Symmetric;

/// The least time that one call takes, over several rounds that are each long enough for the clock.
template <std::invocable Run>
double microseconds(const Run& run) {
  constexpr int rounds = 5;
  constexpr std::clock_t shortest_round = CLOCKS_PER_SEC / 200;
  double best = std::numeric_limits<double>::max();
  for (int round = 0, calls = 1; round < rounds;) {
    const std::clock_t start = std::clock();
    for (int call = 0; call < calls; ++call) run();
    const std::clock_t ticks = std::clock() - start;
    if (ticks < shortest_round) {
      calls *= 2;
      continue;
    }
    best = std::min(best, 1e6 * static_cast<double>(ticks) / CLOCKS_PER_SEC / calls);
    ++round;
  }
  return best;
}

template <std::invocable Ours, std::invocable Theirs>
void compare(const char* job, std::size_t size, const Ours& ours, const Theirs& theirs) {
  const double own = microseconds(ours);
  const double other = microseconds(theirs);
  std::printf("| %s | %zu | %.2f | %.2f | %.2f |\n", job, size, own, other, other / own);
}

void compare_at(std::size_t size) {
  constexpr std::size_t rows = 4000;
  constexpr double weight_root = 0.5;
  xl::detail::Random random(size);
  auto x = xt::xtensor<double, 2>::from_shape({rows, size - 1});
  for (double& value : x) value = random.normal();
  const auto matrix = xl::detail::borrow(x, {.threads = 1});
  const xl::Simd simd = matrix->execution().simd;
  const std::vector<std::size_t> all_rows = xl::detail::all_indices(rows);
  const std::vector<std::size_t> all_columns = xl::detail::all_indices(size - 1);
  const xl::Vector weights(rows, weight_root * weight_root);
  const xl::Vector centres(size);
  const xl::detail::GramRequest request{all_rows, weights.data(), all_columns, centres.data()};
  const Symmetric gram = matrix->gram(request);
  const Cholesky factor(gram, simd);
  const auto n = static_cast<xt::blas_index_t>(size);
  const auto stride = static_cast<xt::blas_index_t>(gram.rows().stride);

  // BLAS has no weighted Gram matrix, so it gets weighted copies of a few rows at a time.
  const auto gram_by_blas = [&] {
    constexpr std::size_t block = 250;
    Symmetric sum(size);
    xl::Vector z(block * size, weight_root);
    const xl::Vector zeros(size);
    for (std::size_t first = 0; first < rows; first += block) {
      for (std::size_t r = 0; r < block; ++r)
        xl::detail::add_scaled(simd, zeros.data(), weight_root, &x(first + r, 0), size - 1, &z[r * size + 1]);
      cxxblas::syrk<xt::blas_index_t>(cxxblas::RowMajor, cxxblas::Upper, cxxblas::Trans, n, block, 1.0, z.data(), n,
                                      1.0, sum[0], stride);
    }
  };
  // LAPACK reads by columns, so our upper triangle is its lower one.
  const auto factor_by_lapack = [&] { cxxlapack::potrf<xt::blas_index_t>('L', n, Symmetric(gram)[0], stride); };
  const auto invert_by_lapack = [&] {
    cxxlapack::trtri<xt::blas_index_t>('L', 'N', n, Symmetric(factor.upper())[0], stride);
  };
  const auto solve_by_blas = [&] {
    xl::Vector b(size, 1);
    for (const auto transposed : {xl::detail::Transposed::yes, xl::detail::Transposed::no})
      xl::detail::solve_triangle(factor.upper()[0], gram.rows().stride, size, transposed, b.data());
  };
  const auto own_gram = [&] { return matrix->gram(request); };
  const auto own_factor = [&] { return Cholesky(gram, simd); };
  const auto own_inverse = [&] { return factor.inverse_of_transpose(); };
  const auto own_solve = [&] { factor.solve(xl::Vector(size, 1).data()); };
  compare("Gram matrix of 4,000 rows (syrk)", size, own_gram, gram_by_blas);
  compare("Cholesky factor (potrf)", size, own_factor, factor_by_lapack);
  compare("Inverse of the factor (trtri)", size, own_inverse, invert_by_lapack);
  compare("Two triangular solves (trsv)", size, own_solve, solve_by_blas);
}

}  // namespace

int main() {
  std::puts("| Job | Size | Ours, µs | BLAS or LAPACK, µs | Theirs over ours |\n|---|---|---|---|---|");
  for (const std::size_t size : {8U, 32U, 128U, 512U, 2000U}) compare_at(size);
}
