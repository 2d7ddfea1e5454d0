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

  Settings& model(const ModelOptions& options);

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
  void require_same(const Team& team) const;

 private:
  std::string lines_;
};

/// Sums depend on the threads and the instructions, so all ranks take the fewest and the narrowest.
Execution common_execution(const FitOptions& options);

/// BLAS and the maths library pick their own code for each processor. These numbers show whether they round alike.
Vector rounding_probe();

/// A rank without rows has no values to give, so only those with rows are compared.
void require_from_all_or_none(const char* name, const Values& values, std::size_t rows, Ranks ranks);

/// For options with a team.
void require_same_problem(const Matrix& matrix, const FitOptions& options);

/// Calls each rank's own callback, if it has one. Any rank cancels for all. It borrows `options`.
ProgressCallback common_progress(const FitOptions& options);

inline void refuse_team(const FitOptions& options, std::string_view what) {
  if (options.team != nullptr) fail(what, " cannot be shared among ranks; run it in one process");
}

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/agreement.ipp"
#endif
