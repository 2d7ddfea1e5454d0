#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/family/family_choice.hpp"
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

using detail::Penalty;

/// F(W, b) = (Σ sᵢ·log-lossᵢ)/S + penalty: all that a solver sees of a fit.
///
/// The parameters are one Vector: the coefficient of column j for output k is at j·outputs() + k, and the intercepts
/// follow as column number columns(). Without an intercept they stay 0, because their gradient is given as 0.
/// In a team it is the objective of all ranks' rows, and every rank gets the same answers.
class Objective {
 public:
  Objective(const detail::Matrix& matrix, const detail::Observations& observations, Penalty penalty, bool intercept)
      : matrix_(matrix),
        observations_(observations),
        penalty_(std::move(penalty)),
        family_(observations.family.make(matrix.execution().simd)),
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

  /// An estimate of the gradient from some rows, which is unbiased if they are drawn uniformly. A row may repeat.
  bool gradient(const Vector& parameters, std::span<const std::size_t> rows, Vector& gradient);

  // The same for xtensor expressions. After an overflow the gradient is not finite.

  template <Expression E>
  double value(const E& parameters) {
    return value(detail::to_vector(parameters));
  }

  template <Expression E>
  double value_and_gradient(const E& parameters, xt::xtensor<double, 1>& gradient) {
    Vector slopes;
    const double result = value_and_gradient(detail::to_vector(parameters), slopes);
    gradient = detail::to_array(slopes);
    return result;
  }

  template <Expression E>
  xt::xtensor<double, 1> gradient(const E& parameters) {
    Vector slopes;
    gradient(detail::to_vector(parameters), slopes);
    return detail::to_array(slopes);
  }

  template <Expression E>
  xt::xtensor<double, 1> gradient(const E& parameters, std::span<const std::size_t> rows) {
    Vector slopes;
    gradient(detail::to_vector(parameters), rows, slopes);
    return detail::to_array(slopes);
  }

  [[nodiscard]] const Penalty& penalty() const { return penalty_; }

  // One value for each parameter. The strengths include the penalty factors and `standardize`.
  [[nodiscard]] xt::xtensor<double, 1> l1_strengths() const { return for_each_parameter(&Penalty::lasso); }
  [[nodiscard]] xt::xtensor<double, 1> l2_strengths() const { return for_each_parameter(&Penalty::ridge); }
  [[nodiscard]] xt::xtensor<double, 1> lower_bounds() const { return for_each_parameter(&Penalty::lowest); }
  [[nodiscard]] xt::xtensor<double, 1> upper_bounds() const { return for_each_parameter(&Penalty::highest); }

  // The rest serves the library's own solvers and may change between releases.

  [[nodiscard]] detail::Ranks ranks() const { return observations_.ranks; }
  /// This rank's rows. Nothing that steers a fit may depend on them.
  [[nodiscard]] std::size_t own_rows() const { return matrix_.rows(); }
  [[nodiscard]] const detail::Matrix& matrix() const { return matrix_; }
  [[nodiscard]] const detail::Observations& observations() const { return observations_; }
  [[nodiscard]] const detail::Family& family() const { return *family_; }
  [[nodiscard]] const Execution& execution() const { return matrix_.execution(); }
  Penalty& penalty() { return penalty_; }
  [[nodiscard]] bool has_intercept() const { return intercept_; }
  [[nodiscard]] std::size_t passes() const { return passes_; }
  void count_passes(std::size_t count) { passes_ += count; }

  /// Throws unless each is the number of one of this rank's rows.
  void require_rows(detail::Indices rows) const {
    for (const std::size_t row : rows) {
      if (row >= own_rows()) detail::fail("there is no row ", row, " among ", own_rows(), " rows");
    }
  }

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

  /// A line search never needs to lengthen a step by more than this factor.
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
  double sweep(std::size_t width, const double* coefficients, Visit visit, Vector* sums, bool squared = false) {
    ++passes_;
    return sweep(matrix_, width, coefficients, visit, sums, squared);
  }

 private:
  /// All of the objective's rows, or a sample of them.
  struct Sample {
    const detail::Matrix& matrix;
    const detail::Observations& observations;
    /// What their sum is divided by.
    double weight;
  };

  double evaluate(const Vector& parameters, Vector* gradient, detail::RowTable* scores, detail::WantLoss want) {
    ++passes_;
    return evaluate({matrix_, observations_, total_weight()}, parameters, gradient, scores, want);
  }

  double evaluate(const Sample& sample, const Vector& parameters, Vector* gradient, detail::RowTable* scores,
                  detail::WantLoss want);
  double sweep(const detail::Matrix& matrix, std::size_t width, const double* coefficients, Visit visit, Vector* sums,
               bool squared);
  [[nodiscard]] xt::xtensor<double, 1> for_each_parameter(double (Penalty::*of_column)(std::size_t) const) const;

  const detail::Matrix& matrix_;
  const detail::Observations& observations_;
  Penalty penalty_;
  std::unique_ptr<detail::Family> family_;
  bool intercept_;
  bool found_finite_ = false;
  std::size_t passes_ = 0;
  /// Rows read in samples that do not yet add up to a pass.
  std::size_t sampled_rows_ = 0;
  std::vector<std::size_t> held_;
  std::vector<Vector> partial_sums_;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/objective/objective.ipp"
#endif
