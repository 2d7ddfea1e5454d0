#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "xlogistic/core/report.hpp"
#include "xlogistic/objective/objective.hpp"

namespace xlogistic {

/// Returns false to cancel the fit.
using ProgressCallback = std::function<bool(const Progress&)>;

/// Reports a solver's progress: it counts iterations, keeps their history and calls the progress callback.
class Monitor {
 public:
  Monitor(FitReport& report, ProgressCallback progress = {}, bool record = false)
      : report_(report), progress_(std::move(progress)), record_(record) {}

  /// Whether anyone reads the objective. If not, a solver need not compute it.
  [[nodiscard]] bool wants_objective() const { return record_ || progress_; }

  /// Call once, before the first iteration.
  void start(double objective) {
    if (record_ && report_.objective_history.empty()) report_.objective_history.push_back(objective);
  }

  /// Call after each iteration. On false, return Status::cancelled.
  [[nodiscard]] bool step(double objective) {
    ++report_.iterations;
    if (record_) report_.objective_history.push_back(objective);
    return !progress_ || progress_({report_.iterations, objective});
  }

  /// Saves the model a pass, when the solver knows the objective at the parameters it returns.
  void finish(double objective) {
    report_.objective = objective;
    finished_ = true;
  }

  [[nodiscard]] bool is_finished() const { return finished_; }
  FitReport& report() { return report_; }

 private:
  FitReport& report_;
  ProgressCallback progress_;
  bool record_;
  bool finished_ = false;
};

namespace detail {

template <class S>
concept HasSolve = requires(const S& solver, Objective& objective, Vector& parameters, Monitor& monitor) {
  { S::name } -> std::convertible_to<std::string_view>;
  { solver.solve(objective, parameters, monitor) } -> std::same_as<Status>;
};

}  // namespace detail

/// A solver policy improves `parameters`, which arrive as the starting values in the user's units, and says why it
/// stopped. Unless it declares `static constexpr bool handles_l1 = true`, L1 and bounds are refused for it.
/// Unless it declares `handles_team` likewise, so is a team: it must then take the same steps on every rank.
template <class S>
concept Solver = detail::must(detail::HasSolve<S>,
                              "a policy needs a static name and Status solve(Objective&, Vector&, Monitor&) const");

template <class S>
concept HandlesL1 = Solver<S> && requires { requires S::handles_l1; };

template <class S>
concept HandlesTeam = Solver<S> && requires { requires S::handles_team; };

/// The policies that need no tuning measure the columns anyway, and so apply `standardize` themselves.
template <class S>
concept Standardizes = Solver<S> && requires { requires S::standardizes; };

namespace detail {

/// The report and monitor of an auxiliary fit, whose progress the user does not see.
struct Unwatched {
  FitReport report;
  Monitor monitor{report};
};

}  // namespace detail
}  // namespace xlogistic
