#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>

#include "xlogistic/objective/objective.hpp"

namespace xlogistic {

/// One sweep that changes the parameters row by row, for stochastic solvers. A row costs time in proportion to its
/// stored values, because L2 shrinkage is applied lazily.
class RowSteps {
 public:
  /// Before its step, a row of weight s shrinks coefficient j by (1 - rate·l2ⱼ)ˢ.
  RowSteps(Objective& objective, double rate)
      : objective_(objective),
        observations_(objective.observations()),
        outputs_(objective.outputs()),
        layout_(objective.matrix().stream_layout(outputs_)),
        coefficients_(layout_.size),
        values_(outputs_),
        shrinkage_(objective.columns()) {
    for (std::size_t j = 0; j < objective.columns(); ++j) {
      shrinkage_[j] = 1 - rate * objective.penalty().ridge(j);
      if (!(shrinkage_[j] > 0))
        detail::fail("learning_rate × l2 must be below 1, but is ", 1 - shrinkage_[j], " for column ", j);
      shrinks_ = shrinks_ || shrinkage_[j] != 1;
      if (shrinkage_[j] != shrinkage_[0] && shrunk_at_.empty()) shrunk_at_ = Vector(objective.columns());
    }
  }

  /// For each row of `order` and each output: w += step(s·(y - p))·x. Returns false if a score overflows.
  template <std::invocable<double> Step>
  bool run(std::span<const std::size_t> order, Vector& parameters, const Step& step) && {
    for (const std::size_t row : order) {
      if (row >= objective_.rows()) detail::fail("the order names row ", row, ", but there are ", objective_.rows());
    }
    load(parameters);
    double* intercepts = &parameters[objective_.columns() * outputs_];
    const double intercept_rate = objective_.has_intercept() ? 1 : 0;
    double* values = values_.data();
    bool is_finite = true;
    // Each row waits for the one before, so the way from its score to its step is kept short.
    const auto turn = [&](std::size_t n) {
      const std::size_t row = order[n];
      const auto score = [&](std::size_t k) {
        const double z =
            scale_ * values[k] +
            (observations_.offsets.empty() ? intercepts[k] : intercepts[k] + observations_.offsets[k][row]);
        is_finite = is_finite && detail::is_finite(z);
        return z;
      };
      const auto take = [&](std::size_t k, double residual) {
        const double change = step(-residual);
        values[k] = change * inverse_scale_;
        intercepts[k] += intercept_rate * change;
      };
      if (outputs_ == 1) {
        const double residual =
            detail::Binomial::row_residual(score(0), observations_.classes[row], observations_.weight(row));
        if (shrinks_) shrink(order, n);
        take(0, residual);
        return;
      }
      for (std::size_t k = 0; k < outputs_; ++k) values[k] = score(k);
      detail::Multinomial::row_residuals(values, outputs_, observations_.targets(row));
      if (shrinks_) shrink(order, n);
      for (std::size_t k = 0; k < outputs_; ++k) take(k, values[k]);
    };
    if (!order.empty()) objective_.matrix().run(detail::RowStream{order, outputs_, coefficients_.data(), values, turn});
    objective_.count_passes(1);
    if (!is_finite) objective_.matrix().require_finite();
    store(parameters);
    return is_finite;
  }

 private:
  double& coefficient(std::size_t j, std::size_t k) {
    return coefficients_[j * layout_.column_stride + k * layout_.output_stride];
  }

  void load(const Vector& parameters) {
    for (std::size_t j = 0; j < objective_.columns(); ++j) {
      for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) = parameters[j * outputs_ + k];
    }
  }

  void store(Vector& parameters) {
    for (std::size_t j = 0; j < objective_.columns(); ++j) {
      if (!shrunk_at_.empty()) catch_up(j);
      for (std::size_t k = 0; k < outputs_; ++k) parameters[j * outputs_ + k] = scale_ * coefficient(j, k);
    }
  }

  [[nodiscard]] double shrinkage(std::size_t j, double weight) const {
    return weight == 1 ? shrinkage_[j] : std::pow(shrinkage_[j], weight);
  }

  void shrink(std::span<const std::size_t> order, std::size_t n) {
    const double weight = observations_.weight(order[n]);
    if (shrunk_at_.empty()) {
      scale_ *= shrinkage(0, weight);
      if (scale_ < 1e-100) {
        for (double& value : coefficients_) value *= scale_;
        scale_ = 1;
      }
      inverse_scale_ = 1 / scale_;
      return;
    }
    clock_ += weight;
    // This row's columns are about to be stepped, and the next row's to be scored.
    for (const std::size_t row : order.subspan(n, n + 1 < order.size() ? 2 : 1)) {
      objective_.matrix().read_row(row, [this](std::size_t j, double /*value*/) { catch_up(j); });
    }
  }

  void catch_up(std::size_t j) {
    if (shrunk_at_[j] == clock_) return;
    const double factor = shrinkage(j, clock_ - shrunk_at_[j]);
    for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) *= factor;
    shrunk_at_[j] = clock_;
  }

  Objective& objective_;
  const detail::Observations& observations_;
  std::size_t outputs_;
  detail::Layout layout_;
  Vector coefficients_;
  Vector values_;
  Vector shrinkage_;
  bool shrinks_ = false;
  // When all columns shrink alike, the true coefficients are scale_·coefficients_.
  double scale_ = 1;
  double inverse_scale_ = 1;
  // Otherwise each column remembers how much weight had passed when it last shrank.
  Vector shrunk_at_;
  double clock_ = 0;
};

}  // namespace xlogistic
