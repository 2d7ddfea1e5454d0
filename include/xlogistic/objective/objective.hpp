#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/family/make_family.hpp"
#include "xlogistic/matrix/vector_kernels.hpp"
#include "xlogistic/objective/observations.hpp"
#include "xlogistic/objective/penalty.hpp"
#include "xlogistic/objective/scores.hpp"

namespace xlogistic {
namespace detail {

/// Stands for an objective that overflowed.
inline constexpr double overflowed = std::numeric_limits<double>::max();

/// Parameters with what one pass learns about them.
struct Point {
  Vector parameters;
  /// Of the loss and the L2 term.
  Vector gradient;
  /// Without offsets.
  RowTable scores;
  double value = 0;
};

}  // namespace detail

/// F(W, b) = (Σ sᵢ·log-lossᵢ)/S + penalty: all that a solver sees of a fit.
///
/// The parameters are one Vector: the coefficient of column j for output k is at j·outputs() + k, and the intercepts
/// follow as column number columns(). Without an intercept they stay 0, because their gradient is given as 0.
/// In a team it is the objective of all ranks' rows, and every rank gets the same answers.
class Objective {
 public:
  Objective(const detail::Matrix& matrix, const detail::Observations& observations, detail::Penalty penalty,
            bool intercept)
      : matrix_(matrix),
        observations_(observations),
        penalty_(std::move(penalty)),
        family_(detail::make_family(observations.class_totals.size(), matrix.execution().simd)),
        intercept_(intercept) {
    if (!intercept) held_.push_back(columns());
  }

  [[nodiscard]] std::size_t rows() const { return observations_.all_rows; }
  [[nodiscard]] std::size_t columns() const { return matrix_.columns(); }
  [[nodiscard]] std::size_t outputs() const { return family_->outputs(); }
  [[nodiscard]] std::size_t size() const { return (columns() + 1) * outputs(); }
  /// S: the sum of the weights, or the number of rows.
  [[nodiscard]] double total_weight() const { return observations_.total; }

  /// F, in one pass over X. The largest double stands for overflow.
  double value(const Vector& parameters) { return evaluate(parameters, nullptr, nullptr, detail::WantLoss::yes); }

  /// F and its gradient, in one pass over X. The gradient leaves out the L1 term.
  double value_and_gradient(const Vector& parameters, Vector& gradient) {
    return evaluate(parameters, &gradient, nullptr, detail::WantLoss::yes);
  }

  /// The gradient alone, which saves a logarithm for each row. Returns false on overflow.
  bool gradient(const Vector& parameters, Vector& gradient) {
    return evaluate(parameters, &gradient, nullptr, detail::WantLoss::no) != detail::overflowed;
  }

  // The rest serves the library's own solvers and may change between releases.

  [[nodiscard]] detail::Ranks ranks() const { return observations_.ranks; }
  /// This rank's rows. Nothing that steers a fit may depend on them.
  [[nodiscard]] std::size_t own_rows() const { return matrix_.rows(); }
  [[nodiscard]] const detail::Matrix& matrix() const { return matrix_; }
  [[nodiscard]] const detail::Observations& observations() const { return observations_; }
  [[nodiscard]] const detail::Family& family() const { return *family_; }
  [[nodiscard]] const Execution& execution() const { return matrix_.execution(); }
  [[nodiscard]] const detail::Penalty& penalty() const { return penalty_; }
  detail::Penalty& penalty() { return penalty_; }
  [[nodiscard]] bool has_intercept() const { return intercept_; }
  [[nodiscard]] std::size_t passes() const { return passes_; }
  void count_passes(std::size_t count) { passes_ += count; }

  /// Keeps a column's coefficients where they are, by giving their gradient as 0.
  void hold(std::size_t column) { held_.push_back(column); }

  double value_and_scores(const Vector& parameters, detail::RowTable& scores) {
    scores.reuse(outputs(), own_rows());
    return evaluate(parameters, nullptr, &scores, detail::WantLoss::yes);
  }

  void evaluate(detail::Point& point) {
    point.scores.reuse(outputs(), own_rows());
    point.value = evaluate(point.parameters, &point.gradient, &point.scores, detail::WantLoss::yes);
  }

  static constexpr double farthest_step = 1e6;

  /// How far the bounds let a direction be followed: from 1 to `farthest_step` times its length.
  [[nodiscard]] double longest_step(const Vector& from, const Vector& direction) const {
    double longest = farthest_step;
    for (std::size_t p = 0; penalty_.has_bounds() && p < size(); ++p) {
      const double room = std::abs((direction[p] > 0 ? penalty_.upper : penalty_.lower)[p / outputs()] - from[p]);
      if (room < longest * std::abs(direction[p])) longest = room / std::abs(direction[p]);
    }
    return std::max(longest, 1.0);
  }

  /// to = from + step·direction, within the bounds.
  void take_step(const Vector& from, double step, const Vector& direction, Vector& to) const;

  /// Changes the penalty, and brings an evaluated point up to date without reading X.
  void set_strengths(double l1, double l2, detail::Point& point) {
    // The penalty is linear in its strengths.
    penalty_.l1 = l1 - penalty_.l1;
    penalty_.l2 = l2 - penalty_.l2;
    point.value += apply_penalty(point.parameters, &point.gradient, 1);
    penalty_.l1 = l1;
    penalty_.l2 = l2;
  }

  /// Adds the L2 term's gradient to `gradient`, which may be null, after scaling it. Returns the whole penalty.
  double apply_penalty(const Vector& parameters, Vector* gradient, double scale) const;

  /// What a pass does to each block; it may add to its thread's total.
  using Visit = detail::Callback<const detail::Block&, double&>;

  /// One pass on all threads and ranks, and the one place where their sums meet. `sums`, unless null, becomes (X,
  /// 1)ᵀ·values. Returns the sum of the totals.
  double sweep(std::size_t width, const double* coefficients, Visit visit, Vector* sums, bool squared = false);

 private:
  double evaluate(const Vector& parameters, Vector* gradient, detail::RowTable* scores, detail::WantLoss want);

  const detail::Matrix& matrix_;
  const detail::Observations& observations_;
  detail::Penalty penalty_;
  std::unique_ptr<detail::Family> family_;
  bool intercept_;
  bool found_finite_ = false;
  std::size_t passes_ = 0;
  std::vector<std::size_t> held_;
  std::vector<Vector> partial_sums_;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/objective/objective.ipp"
#endif
