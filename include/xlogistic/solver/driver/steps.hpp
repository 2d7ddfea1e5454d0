#pragma once

#include <string_view>

#include "xlogistic/problem/conditioned.hpp"
#include "xlogistic/solver/driver/line_search.hpp"

namespace xlogistic::detail {

/// What a quadratic model of the objective says about a point.
struct Proposal {
  /// The decrease that the model predicts for its step.
  double decrease = 0;
  /// The model has the true curvature at this point: all rows, in double precision. No other can end a fit.
  /// Firth's steps count as exact, although they leave out the curvature of Firth's term.
  bool is_exact = false;
  /// For an exact model, the most that the point can be above the optimum, if the step moves the margins little.
  double gap = overflowed;
  /// Some direction had no curvature left.
  bool is_singular = false;
  /// The step comes from an iterative solve, which is too rough to show margins settling.
  bool is_iterative = false;
  /// No model was affordable, so there is no step.
  bool is_declined = false;
  /// A direction whose curvature was too small to trust, so that `decrease` says nothing of it. Empty if none.
  Vector weak_direction{};
};

/// A way of choosing steps. It never decides that a fit has ended; the driver does.
class Steps {
 public:
  explicit Steps(Conditioned& objective) : objective_(objective) {}
  Steps(const Steps&) = delete;
  Steps& operator=(const Steps&) = delete;
  virtual ~Steps() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Writes the direction of the next step. `previous` is where the last step, if any, began.
  virtual Proposal propose(const Point& point, const Point& previous, double allowed_gap, Vector& direction) = 0;

  /// Evaluates `to` at a good multiple of the direction, and returns that multiple, or 0 if none helps.
  virtual double search(const Point& from, const Vector& direction, const Proposal& proposal, Point& to) {
    if (!(proposal.decrease > 0)) return 0;
    // Near the end of a fit that may be separated, the monitor needs Newton's steps at their natural length.
    constexpr double near_the_end = 1e-2;
    const bool is_watched = objective_.can_separate() && proposal.decrease < near_the_end * from.value;
    const LineSearch line_search = is_watched || objective_.penalty().l1 > 0
                                       ? LineSearch::loose(1)
                                       : LineSearch::careful(objective_.longest_step(from.parameters, direction));
    return line_search(objective_, from, direction, to);
  }

  /// After a step: may change the objective and evaluate the point again. Returns whether it did.
  virtual bool revise_objective(Point& /*point*/) { return false; }

  /// The search had to cut the last step to a small part of its length.
  virtual void note_overshoot() {}

  /// After a search that failed, forgets what earlier steps taught. Returns false if there was nothing to forget.
  virtual bool start_afresh() { return false; }

 protected:
  [[nodiscard]] Conditioned& objective() const { return objective_; }

 private:
  Conditioned& objective_;
};

}  // namespace xlogistic::detail
