#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/core/random.hpp"
#include "xlogistic/core/team.hpp"
#include "xlogistic/core/values.hpp"
#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

/// What is minimised: mean log-loss + Σⱼ penalty_factorsⱼ·(l2/2·‖wⱼ‖² + l1·‖wⱼ‖₁).
struct ModelOptions {
  double l1 = 0;
  double l2 = 0;
  bool intercept = true;
  /// Put the penalty on the coefficients of standardised columns. Results stay in the user's units.
  bool standardize = false;
  /// One for each column; 0 leaves it unpenalised. Empty means all 1.
  Values penalty_factors{};
  /// Limits on the coefficients: none, one for all columns, or one for each.
  Values lower_bounds{};
  Values upper_bounds{};
};

/// Multiplies each row's weight by its class's.
struct ClassWeights {
  /// Pairs of a label and its weight. A class that is not named keeps weight 1.
  std::vector<std::pair<std::int64_t, double>> by_label{};
  /// Give every class the same total weight, keeping the sum over all rows.
  bool balanced = false;
};

/// Starting values. What is not given starts at 0.
struct Start {
  /// outputs × features, as LogisticRegression::coefficients() gives them.
  Values coefficients{};
  Values intercepts{};
  /// Draw all values from the standard normal distribution instead.
  std::optional<std::uint64_t> normal_seed{};

  static Start normal(std::uint64_t seed) { return {.normal_seed = seed}; }

  /// This start with its random values drawn.
  [[nodiscard]] Start values(std::size_t features, std::size_t outputs) const {
    if (!normal_seed) return *this;
    detail::Random random(*normal_seed);
    const auto draw = [&](std::size_t count) {
      std::vector<double> drawn(count);
      for (double& value : drawn) value = random.normal();
      return drawn;
    };
    return {draw(outputs * features), draw(outputs)};
  }
};

struct FitOptions {
  /// One for each row. A weight of 3 equals three copies of the row.
  Values weights{};
  ClassWeights class_weights = ClassWeights();  // with {}, g++ 12 warns falsely at -O3
  /// Added to the scores: rows × outputs.
  Values offsets{};
  Start start{};
  /// Start from the model's present coefficients, if it has any.
  bool warm_start = false;
  ProgressCallback progress{};
  /// Fill FitReport::objective_history.
  bool record_objective = false;
  Execution execution{};
  /// Each rank of the team passes its own rows, and all get the model of all rows. Null for one process.
  const Team* team = nullptr;
};

struct PredictOptions {
  /// Added to the scores: rows × outputs.
  Values offsets{};
  Execution execution{};
};

}  // namespace xlogistic
