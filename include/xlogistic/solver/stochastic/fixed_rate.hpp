#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "xlogistic/solver/concept.hpp"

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
  Status finish(Vector& parameters, Status status);

 private:
  /// Whether the unpenalised coefficients alone classify every row. They could then grow without end at no cost.
  bool shows_separation(Point point);

  /// Small steps may mean a small rate or bad scaling, so the distance is measured, once, against the true optimum.
  bool find_optimum(Vector parameters);

  Objective& objective_;
  Vector start_;
  double tolerance_;
  Monitor& monitor_;
  double last_value_ = overflowed;
  std::optional<double> optimum_;
};

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/stochastic/fixed_rate.ipp"
#endif
