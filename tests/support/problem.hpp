#pragma once

// What the seeded generators of whole problems share.

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <sstream>
#include <vector>

#include "support/data.hpp"

namespace test {

struct Problem {
  Data data;
  xl::ModelOptions model;
  xl::FitOptions fit{};
  bool sparse = false;

  /// Whether some coefficient can grow at no cost.
  [[nodiscard]] bool may_separate() const { return (model.l1 == 0 && model.l2 == 0) || !model.penalty_factors.empty(); }

  xl::FitReport solve(Model& fitted) const {
    return sparse ? fitted.fit(to_csr(data.x), data.y, fit) : fitted.fit(data.x, data.y, fit);
  }
};

struct Chance {
  explicit Chance(std::size_t seed) : random(seed) {}

  bool one_in(std::size_t count) { return random.below(count) == 0; }
  double power(double low, double high) { return std::pow(10.0, low + (high - low) * random.uniform()); }

  std::vector<double> powers(std::size_t count, double decades) {
    std::vector<double> values(count);
    for (double& value : values) value = power(-decades, decades);
    return values;
  }

  Random random;
};

/// The seeds that an environment variable lists, as "0 1 2 …". Empty if it is not set.
inline std::vector<std::size_t> listed_seeds(const char* variable) {
  const char* seeds = std::getenv(variable);
  std::istringstream given(seeds != nullptr ? seeds : "");
  return {std::istream_iterator<std::size_t>{given}, {}};
}

}  // namespace test
