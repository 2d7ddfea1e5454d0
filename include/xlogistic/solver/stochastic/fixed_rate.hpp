#pragma once

#include <cmath>
#include <optional>
#include <utility>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic::detail {

/// Returns a lower bound on the optimum, within the relative `tolerance` of it, or 0 if it finds none. If it finds
/// that no optimum exists, it returns nothing and names the separating columns in the report.
using FindOptimum = std::optional<double>(Objective& objective, const Vector& start, double tolerance,
                                          FitReport& report);

/// For a smooth objective. It needs none of the default solver's code.
std::optional<double> bound_optimum(Objective& objective, const Vector& start, double tolerance, FitReport& report);

/// For any objective.
std::optional<double> solve_for_optimum(Objective& objective, const Vector& start, double tolerance, FitReport& report);

/// Decides how a fit ends when the user sets the length of its steps. Small steps may then mean a small rate or badly
/// scaled columns, so they prove nothing. When they get small, the optimum is found once by other means, and from then
/// on the distance to it is known.
class FixedRateJudge {
 public:
  FixedRateJudge(Objective& objective, Vector start, double tolerance, Monitor& monitor,
                 FindOptimum* find_optimum = bound_optimum)
      : objective_(objective),
        start_(std::move(start)),
        tolerance_(tolerance),
        monitor_(monitor),
        find_optimum_(find_optimum) {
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
    // The error of the optimum may use up this share of the tolerance.
    constexpr double share = 0.01;
    if (!optimum_) optimum_ = find_optimum_(objective_, parameters, share * tolerance_, monitor_.report());
    if (!optimum_) return Status::separated;
    if (value - *optimum_ <= tolerance_ * value) return Status::converged;
    return {};
  }

  /// After the last step. Parameters that overflowed go back to the start.
  Status finish(Vector& parameters, Status status);

 private:
  Objective& objective_;
  Vector start_;
  double tolerance_;
  Monitor& monitor_;
  FindOptimum* find_optimum_;
  double last_value_ = overflowed;
  std::optional<double> optimum_;
};

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/stochastic/fixed_rate.ipp"
#endif
