// Two solvers of your own, written in xtensor expressions, on an elastic net with bounds.

#include <iomanip>
#include <iostream>

#include <xlogistic/xlogistic.hpp>

#include "policies/adam.hpp"
#include "policies/fista.hpp"

namespace xl = xlogistic;

int main() {
  // The first column raises the odds, the second lowers them, and the third has no effect. sin(i²) acts as noise.
  const xt::xtensor<double, 1> i = xt::arange(500.0);
  const xt::xtensor<double, 2> X = xt::stack(xt::xtuple(xt::sin(i), 3 * xt::sin(2 * i), xt::sin(5 * i)), 1);
  const xt::xtensor<int, 1> y = xt::sin(i) - xt::sin(2 * i) + 2 * xt::sin(i * i) > 0;

  const auto fit_with = [&](const xl::Solver auto& solver) {
    xl::LogisticRegression<double> model({.l1 = 0.01, .l2 = 0.01, .standardize = true, .lower_bounds = {-0.2}});
    const xl::FitReport report = model.fit(X, y, solver);
    std::cout << std::fixed << std::setprecision(4) << solver.name << ": objective " << report.objective
              << ", coefficients";
    for (const double w : model.coefficients()) std::cout << ' ' << w;
    std::cout << '\n';
  };
  fit_with(xl::Automatic{});
  fit_with(example::Fista{});
  fit_with(example::Adam{});
}
