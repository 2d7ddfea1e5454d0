// A solver of your own: gradient descent with momentum.
//
// A policy sees only the objective, so the same few lines serve any storage of X, float or double, and any number of
// classes.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <string_view>

#include <xlogistic/xlogistic.hpp>

namespace {

namespace xl = xlogistic;

struct Momentum {
  double learning_rate = 1;
  double momentum = 0.9;
  std::size_t iterations = 1000;
  double gradient_tolerance = 1e-10;

  static constexpr std::string_view name = "momentum";

  /// `parameters` arrives as the starting values, and must leave as the answer.
  xl::Status solve(xl::Objective& objective, xl::Vector& parameters, xl::Monitor& monitor) const {
    xl::Vector gradient(objective.size());
    xl::Vector velocity(objective.size());
    const auto is_flat = [this](double slope) { return std::abs(slope) <= gradient_tolerance; };

    const double first_value = objective.value_and_gradient(parameters, gradient);
    monitor.start(first_value);
    double value = first_value;
    for (std::size_t step = 0; step < iterations; ++step) {
      for (std::size_t p = 0; p < parameters.size(); ++p) {
        velocity[p] = momentum * velocity[p] - learning_rate * gradient[p];
        parameters[p] += velocity[p];
      }
      value = objective.value_and_gradient(parameters, gradient);
      // The monitor counts the step, and calls the user's progress callback.
      if (!monitor.step(value)) return xl::Status::cancelled;
      if (std::all_of(gradient.begin(), gradient.end(), is_flat)) return xl::Status::converged;
    }
    return value > first_value ? xl::Status::diverged : xl::Status::iteration_limit;
  }
};

static_assert(xl::Solver<Momentum>);

}  // namespace

int main() {
  // One event in four at x = 0, and three in four at x = 1: the intercept is -ln 3 and the slope is ln 9.
  const xt::xtensor<double, 2> X{{0}, {0}, {0}, {0}, {1}, {1}, {1}, {1}};
  const xt::xtensor<int, 1> y{1, 0, 0, 0, 1, 1, 1, 0};

  xl::LogisticRegression<double> model;
  const xl::FitReport report = model.fit(X, y, Momentum{.learning_rate = 2, .momentum = 0.7});
  std::cout << std::fixed << std::setprecision(6) << report.solver << ": " << to_string(report.status) << " after "
            << report.iterations << " steps\n"
            << "Intercept: " << model.intercepts()(0) << " (exact: " << -std::log(3.0) << ")\n"
            << "Slope: " << model.coefficients()(0, 0) << " (exact: " << std::log(9.0) << ")\n";
}
