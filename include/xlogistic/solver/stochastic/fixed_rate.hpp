#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/automatic.hpp"

namespace xlogistic::detail {

/// Judges a solver whose steps have a length set by the user, and which therefore proves nothing by slowing down.
class FixedRateJudge {
 public:
  FixedRateJudge(Objective& objective, Vector start, double tolerance, Monitor& monitor)
      : objective_(objective), start_(std::move(start)), tolerance_(tolerance), monitor_(monitor) {
    require_non_negative("tolerance", tolerance);
  }

  [[nodiscard]] bool wants_objective() const { return tolerance_ > 0 || monitor_.wants_objective(); }

  void start(double value) {
    monitor_.start(value);
    last_value_ = value;
  }

  /// Returns the status if the fit ends here. `value` is only read if wants_objective().
  std::optional<Status> after_step(const Vector& parameters, double value) {
    if (!monitor_.step(value)) return Status::cancelled;
    if (tolerance_ == 0 || value == overflowed) return {};
    if (!optimum_ && std::abs(std::exchange(last_value_, value) - value) > tolerance_ * value) return {};
    if (!optimum_ && !find_optimum(parameters)) return Status::separated;
    if (value - optimum_.value_or(0) <= tolerance_ * value) return Status::converged;
    return {};
  }

  /// After the last step. Parameters that overflowed go back to the start.
  Status finish(Vector& parameters, Status status) {
    Point end;
    end.parameters = parameters;
    end.value = objective_.value_and_scores(parameters, end.scores);
    if (end.value == overflowed || status == Status::diverged) {
      parameters = start_;
      return Status::diverged;
    }
    monitor_.finish(end.value);
    if (status != Status::iteration_limit) return status;
    // Noise may leave a good start a little worse. Only ending above both the start and knowing nothing is divergence.
    const double ignorance = std::log(static_cast<double>(objective_.family().classes()));
    if (end.value > 1.01 * ignorance && end.value > 1.01 * objective_.value(start_)) return Status::diverged;
    const bool is_unpenalised = objective_.penalty().l2 == 0;
    return is_unpenalised && classifies_all(objective_, end) ? Status::separated : status;
  }

 private:
  /// Small steps may mean a small rate or bad scaling, so the distance is measured, once, against the true optimum.
  bool find_optimum(Vector parameters) {
    Conditioning conditioning(objective_);
    conditioning.to_internal(parameters);
    const FitReport report =
        solve_quietly(Automatic{std::min(1e-6, tolerance_ / 10)}, conditioning.objective(), std::move(parameters));
    objective_.count_passes(conditioning.objective().passes());
    monitor_.report().separating_columns = report.separating_columns;
    optimum_ = report.converged() ? report.objective : 0;
    return report.status != Status::separated;
  }

  Objective& objective_;
  Vector start_;
  double tolerance_;
  Monitor& monitor_;
  double last_value_ = overflowed;
  std::optional<double> optimum_;
};

}  // namespace xlogistic::detail
