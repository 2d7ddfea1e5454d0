#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic {

/// Changes the parameters one row at a time, for stochastic solvers. A row costs time in proportion to its stored
/// values: its update is fused with the next row's scoring, and L2 shrinkage is applied lazily.
class RowSteps {
 public:
  /// Each row of weight s shrinks coefficient j by (1 - rate·l2ⱼ)ˢ.
  RowSteps(Objective& objective, const Vector& parameters, double rate)
      : objective_(objective),
        matrix_(objective.matrix()),
        outputs_(objective.outputs()),
        layout_(matrix_.step_layout(outputs_)),
        coefficients_(layout_.size),
        intercepts_(outputs_),
        values_(outputs_),
        factors_(outputs_),
        shrinkage_(objective.columns() + 1) {
    for (std::size_t j = 0; j < objective.columns(); ++j) {
      for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) = parameters[j * outputs_ + k];
      shrinkage_[j] = 1 - rate * objective.penalty().ridge(j);
      if (!(shrinkage_[j] > 0)) {
        detail::fail("learning_rate × l2 must be below 1, but is ", 1 - shrinkage_[j], " for column ", j);
      }
      if (shrinkage_[j] != shrinkage_[0] && shrunk_at_.empty()) shrunk_at_ = Vector(objective.columns());
    }
    for (std::size_t k = 0; k < outputs_; ++k) intercepts_[k] = parameters[objective.columns() * outputs_ + k];
  }

  /// The row's s·(y - p), one for each output; empty if its score overflows. Scale them into steps, then call add().
  /// `upcoming` is a row that will soon be asked for.
  std::span<double> errors(std::size_t row, std::size_t upcoming) {
    const detail::Observations& observations = objective_.observations();
    catch_up(row);
    matrix_.step({row_, factors_.data(), row, upcoming, outputs_, coefficients_.data(), values_.data()});
    row_ = row;
    for (std::size_t k = 0; k < outputs_; ++k) {
      factors_[k] = 0;
      values_[k] = scale_ * values_[k] + intercepts_[k];
      if (!observations.offsets.empty()) values_[k] += observations.offsets[k][row];
      if (!detail::is_finite(values_[k])) {
        matrix_.require_finite();
        return {};
      }
    }
    objective_.family().row_residuals(values_.data(), observations.targets(row));
    for (double& value : values_) value = -value;
    return {values_.data(), outputs_};
  }

  /// Shrinks the coefficients, then adds step·x for the row last passed to errors().
  void add() {
    const double weight = objective_.observations().weight(row_);
    if (!shrunk_at_.empty()) {
      clock_ += weight;
      catch_up(row_);
    } else if (shrinkage_[0] != 1 && objective_.columns() > 0) {
      scale_ *= shrinkage(0, weight);
      if (scale_ < 1e-100) fold_scale();
      inverse_scale_ = 1 / scale_;
    }
    for (std::size_t k = 0; k < outputs_; ++k) {
      factors_[k] = values_[k] * inverse_scale_;
      if (objective_.has_intercept()) intercepts_[k] += values_[k];
    }
  }

  void finish(Vector& parameters) {
    matrix_.step({row_, factors_.data(), row_, row_, outputs_, coefficients_.data(), values_.data()});
    factors_.set_to_zero();
    for (std::size_t j = 0; j < objective_.columns(); ++j) {
      if (!shrunk_at_.empty()) catch_up_column(j);
      for (std::size_t k = 0; k < outputs_; ++k) parameters[j * outputs_ + k] = scale_ * coefficient(j, k);
    }
    for (std::size_t k = 0; k < outputs_; ++k) parameters[objective_.columns() * outputs_ + k] = intercepts_[k];
    objective_.count_passes(1);
  }

 private:
  double& coefficient(std::size_t j, std::size_t k) {
    return coefficients_[j * layout_.column_stride + k * layout_.output_stride];
  }

  [[nodiscard]] double shrinkage(std::size_t j, double weight) const {
    return weight == 1 ? shrinkage_[j] : std::pow(shrinkage_[j], weight);
  }

  void fold_scale() {
    for (double& value : coefficients_) value *= scale_;
    scale_ = 1;
  }

  void catch_up(std::size_t row) {
    if (!shrunk_at_.empty()) matrix_.read_row(row, [this](std::size_t j, double /*value*/) { catch_up_column(j); });
  }

  void catch_up_column(std::size_t j) {
    if (shrunk_at_[j] == clock_) return;
    const double factor = shrinkage(j, clock_ - shrunk_at_[j]);
    for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) *= factor;
    shrunk_at_[j] = clock_;
  }

  Objective& objective_;
  const detail::Matrix& matrix_;
  std::size_t outputs_;
  detail::Layout layout_;
  Vector coefficients_;
  Vector intercepts_;
  Vector values_;
  /// The update of `row_` that is still to be applied.
  Vector factors_;
  std::size_t row_ = 0;
  Vector shrinkage_;
  // When all columns shrink alike, the true coefficients are scale_·coefficients_.
  double scale_ = 1;
  double inverse_scale_ = 1;
  // Otherwise each column remembers how much weight had passed when it last shrank.
  Vector shrunk_at_;
  double clock_ = 0;
};

}  // namespace xlogistic
