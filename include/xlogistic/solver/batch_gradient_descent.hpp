#pragma once

#include <cstddef>
#include <string_view>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

/// The textbook's gradient descent: w ← w - rate·sum((h(X) - y)·X, axis=0), on the data as given.
/// The step is a sum over rows, not a mean, so it is S times the objective's gradient.
struct BatchGradientDescent {
  double learning_rate = 0.001;
  std::size_t iterations = 500;
  /// Stop within this relative distance of the optimal objective. 0 runs all the iterations.
  double tolerance = 0;

  static constexpr std::string_view name = "batch gradient descent";
  static constexpr bool handles_team = true;

  /// `gradient` is sum((h(X) - y)·X, axis=0), which the objective computes in a single pass over X.
  template <Expression Weights, Expression Gradient>
  void step(Weights& w, const Gradient& gradient) const {
    xt::noalias(w) -= learning_rate * gradient;
  }

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/batch_gradient_descent.ipp"
#endif
