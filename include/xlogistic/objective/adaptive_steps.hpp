#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/objective/row_task.hpp"

namespace xlogistic::detail {

/// Changes the parameters row by row, at a rate for each column: AdaGrad on u = x/a, where a is the mean size of the
/// column's values so far, zeros aside. With g = s·(y - p), the coefficient v of u takes the step
///
///     root² += g²·u²·Σⱼ min(uⱼ², 1)        v += rate·g·u/root
///
/// What is kept is not v but pull = root·v (follow-the-regularised-leader). The penalty of all rows so far then
/// applies in closed form when v is read, so a row touches only its own columns.
class AdaptiveSteps {
 public:
  /// A column's record: these, then one pull for each output.
  enum Field : std::size_t { count, sum_of_sizes, root, pulls };

  /// `records` has one for each column and one for the intercepts. `origin` holds the parameters that the steps are
  /// added to, or is empty for zeros. `seen` is the weight of all rows so far.
  AdaptiveSteps(const RowTask& task, double rate, std::vector<double>& records, const std::vector<double>& origin,
                double& seen)
      : task_(task),
        outputs_(task.outputs()),
        rate_(rate),
        records_(records.data()),
        origin_(origin),
        seen_(seen),
        residuals_(outputs_) {}

  /// Returns false if a score overflows.
  bool run(Vector& parameters) && {
    for (const std::size_t row : task_.order) {
      if (outputs_ == 1 ? step(row, 1) : step(row, outputs_)) continue;
      task_.matrix.require_finite();
      return false;
    }
    for (std::size_t n = 0; n < task_.changed.size(); ++n) {
      const std::size_t j = task_.changed[n];
      if (record(j)[count] == 0) continue;
      const Reading column = read(j);
      for (std::size_t k = 0; k < outputs_; ++k)
        parameters[j * outputs_ + k] = coefficient(j, k, column) * column.inverse_size;
    }
    return true;
  }

 private:
  struct Reading {
    double inverse_size;
    double threshold;
    double inverse_stiffness;
  };

  [[nodiscard]] double* record(std::size_t j) const { return records_ + j * (pulls + outputs_); }

  [[nodiscard]] XLOGISTIC_KERNEL Reading read(std::size_t j) const {
    const double* column = record(j);
    const double inverse_size = column[count] / column[sum_of_sizes];
    const double time = rate_ * seen_;
    const std::size_t place = task_.penalty_place(j);
    return {inverse_size, time * task_.penalty.lasso(place) * inverse_size,
            1 / (column[root] + times_square(time * task_.penalty.ridge(place), inverse_size))};
  }

  /// The origin as a coefficient of u.
  [[nodiscard]] XLOGISTIC_KERNEL double start(std::size_t j, std::size_t k, const Reading& column) const {
    return origin_.empty() ? 0 : origin_[j * outputs_ + k] / column.inverse_size;
  }

  [[nodiscard]] XLOGISTIC_KERNEL double coefficient(std::size_t j, std::size_t k, const Reading& column) const {
    const double pull = record(j)[pulls + k] + record(j)[root] * start(j, k, column);
    return (pull - std::min(std::max(pull, -column.threshold), column.threshold)) * column.inverse_stiffness;
  }

  XLOGISTIC_KERNEL bool step(std::size_t row, std::size_t outputs) {
    task_.matrix.read_entries(row, x_);
    const double weight = task_.observations.weight(row);
    if (weight == 0) return std::all_of(x_.values.data(), x_.values.data() + x_.count, is_finite);
    x_.values[x_.count] = 1;
    x_.columns[x_.count] = task_.columns;
    const std::size_t size = x_.count + (task_.intercept ? 1 : 0);
    if (moves_.size() < size * outputs) moves_ = Vector(2 * size * outputs);

    double* scores = residuals_.data();
    for (std::size_t k = 0; k < outputs; ++k)
      scores[k] = task_.intercept || origin_.empty() ? 0 : origin_[task_.columns * outputs + k];
    double length = 0;
    for (std::size_t p = 0; p < size; ++p) {
      const std::size_t j = x_.columns[p];
      if (record(j)[count] == 0) record(j)[root] = weight;  // so that the unit of the weights does not matter
      record(j)[count] += 1;
      record(j)[sum_of_sizes] += std::abs(x_.values[p]);
      const Reading column = read(j);
      const double u = x_.values[p] *= column.inverse_size;
      length += std::min(u * u, 1.0);
      for (std::size_t k = 0; k < outputs; ++k) {
        const double v = coefficient(j, k, column);
        moves_[p * outputs + k] = v - start(j, k, column);
        scores[k] += v * u;
      }
    }
    if (!task_.to_residuals(row, outputs, scores)) return false;

    double squares = 0;
    for (std::size_t k = 0; k < outputs; ++k) squares += residuals_[k] * residuals_[k];
    // A softmax has each mistake in two of its residuals.
    const double growth = length * (outputs == 1 ? squares : squares / 2);
    for (std::size_t p = 0; p < size; ++p) {
      double* column = record(x_.columns[p]);
      const double u = x_.values[p];
      const double before = column[root];
      column[root] = std::sqrt(before * before + growth * u * u);
      for (std::size_t k = 0; k < outputs; ++k)
        column[pulls + k] += (column[root] - before) * moves_[p * outputs + k] - rate_ * residuals_[k] * u;
    }
    seen_ += weight;
    return true;
  }

  const RowTask& task_;
  std::size_t outputs_;
  double rate_;
  double* records_;
  const std::vector<double>& origin_;
  double& seen_;
  RowEntries x_;
  /// For each of the row's values and each output, how far v is from the origin.
  Vector moves_;
  Vector residuals_;
};

}  // namespace xlogistic::detail
