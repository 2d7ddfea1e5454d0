#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace xlogistic {

enum class Status {
  converged,        ///< within the tolerance of the optimum
  iteration_limit,  ///< ran all the iterations it was given
  separated,        ///< no finite optimum exists
  stalled,          ///< rounding stopped progress short of the tolerance
  diverged,         ///< the steps made the objective worse
  cancelled,        ///< the progress callback returned false
};

constexpr std::string_view to_string(Status status) {
  switch (status) {
    case Status::converged:
      return "converged";
    case Status::iteration_limit:
      return "iteration limit";
    case Status::separated:
      return "separated";
    case Status::stalled:
      return "stalled";
    case Status::diverged:
      return "diverged";
    case Status::cancelled:
      return "cancelled";
  }
  return "";
}

/// What the progress callback sees after each iteration, counted from 1.
struct Progress {
  std::size_t iteration = 0;
  double objective = 0;
};

struct FitReport {
  Status status = Status::iteration_limit;
  /// What happened and, unless the fit converged, what to do.
  std::string message{};
  /// The method that ran.
  std::string solver{};
  double objective = 0;
  std::size_t iterations = 0;
  /// Reads of all of X.
  std::size_t passes = 0;
  /// With FitOptions::record_objective: the value at the start, then after each iteration.
  std::vector<double> objective_history{};
  /// Columns that add nothing to the intercept. Their coefficients are 0.
  std::vector<std::size_t> constant_columns{};
  /// Unpenalised columns that are combinations of earlier ones. Their coefficients are 0.
  std::vector<std::size_t> aliased_columns{};
  /// When the status is `separated`: the fewest columns found that separate the classes, and each that does so alone.
  std::vector<std::size_t> separating_columns{};
  /// The status is `separated`, and Firth's fit would give finite estimates: there are two classes and no penalty.
  bool suggests_firth = false;
  /// For the curious: the reductions and methods that the fit went through, and what showed that it had converged.
  std::vector<std::string_view> route{};

  [[nodiscard]] bool converged() const { return status == Status::converged; }
};

}  // namespace xlogistic
