#pragma once

// What the ranks of a team settle before a fit. Each then takes the same steps on the same bits, so none waits for a
// message that another never sends.

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/blas.hpp"
#include "xlogistic/core/ranks.hpp"
#include "xlogistic/model/options.hpp"

namespace xlogistic::detail {

/// Named settings that must be the same on all ranks.
class Settings {
 public:
  XLOGISTIC_COLD Settings& text(std::string_view name, std::string_view value) {
    lines_.append(name).append(" is ").append(value).push_back('\n');
    return *this;
  }

  Settings& flag(std::string_view name, bool value) { return text(name, value ? "on" : "off"); }

  template <Number T>
  XLOGISTIC_COLD Settings& number(std::string_view name, T value) {
    char digits[32];
    return text(name, {digits, std::to_chars(digits, digits + sizeof digits, value).ptr});
  }

  XLOGISTIC_COLD Settings& list(std::string_view name, std::span<const double> values) {
    std::uint64_t checksum = 0;
    for (const double value : values) checksum = Random(checksum ^ std::bit_cast<std::uint64_t>(value)).bits();
    return text(name, "a list of " + std::to_string(values.size()) + " with checksum " + std::to_string(checksum));
  }

  Settings& model(const ModelOptions& options) {
    number("l1", options.l1).number("l2", options.l2);
    flag("intercept", options.intercept).flag("standardize", options.standardize);
    list("penalty_factors", options.penalty_factors);
    return list("lower_bounds", options.lower_bounds).list("upper_bounds", options.upper_bounds);
  }

  /// Of a user's policy, only the members that are named like those of the library's.
  template <Solver S>
  Settings& solver(const S& chosen) {
    text("the solver", S::name);
    if constexpr (requires { number("", chosen.tolerance); }) number("tolerance", chosen.tolerance);
    if constexpr (requires { number("", chosen.iterations); }) number("iterations", chosen.iterations);
    if constexpr (requires { number("", chosen.memory); }) number("memory", chosen.memory);
    if constexpr (requires { number("", chosen.learning_rate); }) number("learning_rate", chosen.learning_rate);
    return *this;
  }

  /// Throws on all ranks, naming the first setting in which one differs from rank 0.
  XLOGISTIC_COLD void require_same(const Team& team) const {
    const std::vector<std::string> all = team.gather(lines_);
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
      if (all[rank] == all[0]) continue;
      const auto same = static_cast<std::size_t>(std::ranges::mismatch(all[0], all[rank]).in1 - all[0].begin());
      const std::size_t start = all[0].substr(0, same).rfind('\n') + 1;
      const auto line = [&](std::size_t r) { return all[r].substr(start, all[r].find('\n', start) - start); };
      fail("the ranks disagree: on rank 0 ", line(0), ", but on rank ", rank, " ", line(rank));
    }
  }

 private:
  std::string lines_;
};

/// Sums depend on the threads and the instructions, so all ranks take the fewest and the narrowest.
inline Execution common_execution(const FitOptions& options) {
  if (options.team == nullptr) return options.execution;
  const Execution own = resolved(options.execution);
  double negated[] = {-static_cast<double>(own.threads), -static_cast<double>(own.simd)};
  options.team->maximum(negated);
  return {static_cast<std::size_t>(-negated[0]), static_cast<Simd>(static_cast<int>(-negated[1]))};
}

/// BLAS and the maths library pick their own code for each processor. These numbers show whether they round alike.
XLOGISTIC_COLD inline Vector rounding_probe() {
  constexpr std::size_t size = 150;
  Random random(0);
  Vector triangle(size * size);
  Vector probe(size);
  for (double& value : triangle) value = random.uniform();
  for (std::size_t i = 0; i < size; ++i) {
    triangle[i * size + i] += size;
    probe[i] = std::exp(random.normal());
  }
  for (const Transposed transposed : {Transposed::yes, Transposed::no})
    solve_triangle(triangle.data(), size, size, transposed, probe.data());
  return probe;
}

/// A rank without rows has no values to give, so only those with rows are compared.
XLOGISTIC_COLD inline void require_from_all_or_none(const char* name, const Values& values, std::size_t rows,
                                                    Ranks ranks) {
  if (!ranks.any(!values.empty())) return;
  together(ranks.team(), [&] {
    if (values.empty() && rows > 0) fail("no ", name, " are given, but another rank has them");
  });
}

/// For options with a team.
XLOGISTIC_COLD inline void require_same_problem(const Matrix& matrix, const FitOptions& options) {
  Settings settings;
  settings.number("the number of columns", matrix.columns()).text("X", matrix.is_sparse() ? "sparse" : "dense");
  settings.flag("record_objective", options.record_objective).flag("class balancing", options.class_weights.balanced);
  settings.number("the number of class weights", options.class_weights.by_label.size());
  for (const auto& [label, weight] : options.class_weights.by_label)
    settings.number("the weight of class " + std::to_string(label), weight);
  settings.list("the rounding of BLAS and the maths library", rounding_probe()).require_same(*options.team);
  require_from_all_or_none("weights", options.weights, matrix.rows(), Ranks(options.team));
  require_from_all_or_none("offsets", options.offsets, matrix.rows(), Ranks(options.team));
}

/// Calls each rank's own callback, if it has one. Any rank cancels for all. It borrows `options`.
inline ProgressCallback common_progress(const FitOptions& options) {
  if (options.team == nullptr || !Ranks(options.team).any(options.progress != nullptr)) return options.progress;
  return [&options](const Progress& progress) {
    bool goes_on = true;
    together(options.team, [&] { goes_on = !options.progress || options.progress(progress); });
    return !Ranks(options.team).any(!goes_on);
  };
}

inline void refuse_team(const FitOptions& options, std::string_view what) {
  if (options.team != nullptr) fail(what, " cannot be shared among ranks; run it in one process");
}

}  // namespace xlogistic::detail
