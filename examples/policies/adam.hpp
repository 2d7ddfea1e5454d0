#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include <xlogistic/xlogistic.hpp>

namespace example {

/// Adam on mini-batches (Kingma and Ba, 2015), with a proximal step for L1 and bounds. The rate falls to 0 over the
/// epochs, which removes the noise of the batches. Nothing tests for convergence, so all the epochs run.
struct Adam {
  double learning_rate = 0.02;
  std::size_t batch_size = 50;
  std::size_t epochs = 300;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  unsigned seed = 0;

  static constexpr std::string_view name = "Adam";
  static constexpr bool handles_l1 = true;

  xlogistic::Status solve(xlogistic::Objective& objective, xlogistic::Vector& parameters,
                          xlogistic::Monitor& monitor) const {
    using Array = xt::xtensor<double, 1>;
    auto w = xlogistic::as_array(parameters);
    Array m = xt::zeros<double>({w.size()});
    Array v = m;
    std::vector<std::size_t> rows(objective.rows());
    std::iota(rows.begin(), rows.end(), 0);
    std::mt19937 random(seed);
    double t = 0;
    monitor.start(objective.value(w));
    for (std::size_t epoch = 0; epoch < epochs; ++epoch) {
      const double rate = learning_rate * std::pow(1 - static_cast<double>(epoch) / static_cast<double>(epochs), 2);
      std::shuffle(rows.begin(), rows.end(), random);
      for (std::size_t first = 0; first < rows.size(); first += batch_size) {
        const auto batch = std::span(rows).subspan(first, std::min(batch_size, rows.size() - first));
        // A short last batch counts for less, so that every row counts the same.
        const double share = static_cast<double>(batch.size()) / static_cast<double>(batch_size);
        const Array g = share * objective.gradient(w, batch);
        ++t;
        m = beta1 * m + (1 - beta1) * g;
        v = beta2 * v + (1 - beta2) * g * g;
        const Array steps = rate / (xt::sqrt(v / (1 - std::pow(beta2, t))) + epsilon);
        w = objective.penalty().proximal(w - steps * m / (1 - std::pow(beta1, t)), share * steps);
      }
      if (!monitor.step(monitor.wants_objective() ? objective.value(w) : 0)) return xlogistic::Status::cancelled;
    }
    return xlogistic::Status::iteration_limit;
  }
};

}  // namespace example
