// A small program on xtensor and xtensor-blas, compiled with and without a fit to see what xlogistic adds.

#include <iostream>
#include <xtensor-blas/xlinalg.hpp>

#ifdef WITH_XLOGISTIC
#include <xlogistic/xlogistic.hpp>
#endif

int main() {
  const xt::xtensor<double, 2> x = {{1, 2}, {2, 1}, {3, 5}, {5, 3}};
  const xt::xtensor<double, 1> direction = {1, -1};
  const xt::xtensor<double, 1> y = xt::linalg::dot(x, direction) > 0;
#ifdef WITH_XLOGISTIC
  xlogistic::LogisticRegression<double> model({.l2 = 0.1});
#ifdef WITH_TEXTBOOK_SOLVERS
  model.fit(x, y, xlogistic::BatchGradientDescent{});
  model.fit(x, y, xlogistic::SgdAscent{});
#else
  model.fit(x, y);
#endif
  std::cout << model.predict(x)(0) << '\n';
#endif
  std::cout << y(0) << '\n';
}
