#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <span>

#include "xlogistic/solver/stochastic/row_expression.hpp"
#include "xlogistic/solver/stochastic/row_task.hpp"

namespace xlogistic {
namespace detail {
/// Changes the parameters row by row, at one rate for all columns. A row costs time in proportion to its stored
/// values, because L2 shrinkage is applied lazily (Bottou, 2012, Stochastic Gradient Descent Tricks).
class PlainSteps {
 public:
  /// After rows that weigh t in all, a row of weight s has the slowdown 1/(1 + decay·t). It shrinks coefficient j
  /// by (1 - rate·l2ⱼ)^(s·slowdown) before its step.
  PlainSteps(const RowTask& task, double rate, double decay)
      : task_(task), outputs_(task.outputs()), decay_(decay), values_(outputs_), shrinkage_(task.penalised_columns()) {
    for (std::size_t j = 0; j < shrinkage_.size(); ++j) {
      shrinkage_[j] = 1 - rate * task.penalty.ridge(j);
      if (!(shrinkage_[j] > 0))
        fail("learning_rate × l2 must be below 1, but is ", 1 - shrinkage_[j], " for column ", j);
      shrinks_ = shrinks_ || shrinkage_[j] != 1;
      if (shrinkage_[j] != shrinkage_[0] && shrunk_at_.empty()) shrunk_at_ = Vector(task.columns);
    }
  }

  /// Calls step(w, x, y, p, slowdown) for each row and output. `seen` is t. Returns false if a score overflows.
  template <std::invocable<RowCoefficients&, RowMultiple, RowLabel, RowProbability, double> Step>
  bool run(Vector& parameters, double& seen, const Step& step) && {
    load(parameters);
    double* intercepts = &parameters[task_.columns * outputs_];
    bool is_finite = true;
    // Each row waits for the one before, so as little as possible is computed between its score and its step.
    const auto turn_with = [&](std::size_t n, std::size_t outputs, double* values) XLOGISTIC_INLINED {
      const std::size_t row = task_.order[n];
      const double weight = task_.observations.weight(row);
      const double slowdown = decay_ == 0 ? 1 : 1 / (1 + decay_ * seen);
      seen += weight;
      for (std::size_t k = 0; k < outputs; ++k) values[k] = scale_ * values[k] + intercepts[k];
      if (shrinks_) [[unlikely]]
        shrink(n, weight * slowdown);
      if (!task_.to_residuals(row, outputs, values)) is_finite = false;
      for (std::size_t k = 0; k < outputs; ++k) {
        RowCoefficients w;
        step(w, RowMultiple{}, RowLabel{-values[k]}, RowProbability{}, slowdown);
        const double change = w.change.factor;
        values[k] = shrinks_ ? change * inverse_scale_ : change;
        if (task_.intercept) intercepts[k] += change;
      }
    };
    const auto turn = [&](std::size_t n) { turn_with(n, outputs_, values_.data()); };
    const auto lone_turn = [&](std::size_t n, double value) {
      turn_with(n, 1, &value);
      return value;
    };
    if (!task_.order.empty())
      task_.matrix.run(RowStream{task_.order, outputs_, coefficients_, values_.data(), turn, lone_turn});
    if (!is_finite) task_.matrix.require_finite();
    store(parameters);
    return is_finite;
  }

 private:
  double& coefficient(std::size_t j, std::size_t k) {
    return coefficients_[j * layout_.column_stride + k * layout_.output_stride];
  }

  /// Works on the parameters without a copy if their layout suits X's kernels, so that a few rows do not pay for a
  /// wide model.
  void load(Vector& parameters) {
    layout_ = task_.matrix.stream_layout(outputs_);
    coefficients_ = parameters.data();
    if (layout_.column_stride == outputs_) return;
    rearranged_ = Vector(layout_.size);
    coefficients_ = rearranged_.data();
    for (std::size_t j = 0; j < task_.columns; ++j) {
      for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) = parameters[j * outputs_ + k];
    }
  }

  void store(Vector& parameters) {
    if (!shrinks_ && rearranged_.empty()) return;
    for (std::size_t j = 0; j < task_.columns; ++j) {
      if (!shrunk_at_.empty()) catch_up(j);
      for (std::size_t k = 0; k < outputs_; ++k) parameters[j * outputs_ + k] = scale_ * coefficient(j, k);
    }
  }

  [[nodiscard]] double shrinkage(std::size_t j, double time) const {
    return time == 1 ? shrinkage_[j] : std::pow(shrinkage_[j], time);
  }

  XLOGISTIC_OUT_OF_LINE void shrink(std::size_t n, double time) {
    if (shrunk_at_.empty()) {
      scale_ *= shrinkage(0, time);
      // Well before the stored coefficients, which grow as the scale falls, can overflow.
      constexpr double smallest_scale = 1e-100;
      if (scale_ < smallest_scale) fold_scale();
      inverse_scale_ = 1 / scale_;
      return;
    }
    clock_ += time;
    // This row's columns are about to be stepped, and the next row's to be scored.
    for (const std::size_t row : task_.order.subspan(n, n + 1 < task_.order.size() ? 2 : 1)) {
      task_.matrix.read_row(row, [this](std::size_t j, double /*value*/) { catch_up(j); });
    }
  }

  void fold_scale() {
    for (std::size_t j = 0; j < task_.columns; ++j) {
      for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) *= scale_;
    }
    scale_ = 1;
  }

  void catch_up(std::size_t j) {
    if (shrunk_at_[j] == clock_) return;
    const double factor = shrinkage(j, clock_ - shrunk_at_[j]);
    for (std::size_t k = 0; k < outputs_; ++k) coefficient(j, k) *= factor;
    shrunk_at_[j] = clock_;
  }

  const RowTask& task_;
  std::size_t outputs_;
  double decay_;
  Layout layout_{};
  double* coefficients_ = nullptr;
  Vector rearranged_;
  Vector values_;
  Vector shrinkage_;
  bool shrinks_ = false;
  // When all columns shrink alike, the true coefficients are scale_·coefficients_.
  double scale_ = 1;
  double inverse_scale_ = 1;
  // Otherwise each column remembers the time at which it last shrank.
  Vector shrunk_at_;
  double clock_ = 0;
};

}  // namespace detail

/// One sweep that changes the parameters row by row, for a stochastic solver of the user's.
class RowSteps {
 public:
  /// Before its step, a row of weight s shrinks coefficient j by (1 - rate·l2ⱼ)ˢ.
  RowSteps(Objective& objective, double rate) : objective_(objective), rate_(rate) {}

  /// For each row of `order` and each output: w += step(s·(y - p))·x. Returns false if a score overflows.
  template <std::invocable<double> Step>
  bool run(std::span<const std::size_t> order, Vector& parameters, const Step& step) {
    objective_.require_rows(order);
    objective_.count_passes(1);
    const detail::ColumnSet all(objective_.columns() + 1);
    double seen = 0;
    const auto even_step = [&](auto& w, auto x, auto y, auto p, double /*slowdown*/) { w += step(y - p) * x; };
    return detail::PlainSteps(detail::RowTask::of(objective_, order, all), rate_, 0).run(parameters, seen, even_step);
  }

 private:
  Objective& objective_;
  double rate_;
};

}  // namespace xlogistic
