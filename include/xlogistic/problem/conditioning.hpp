#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "xlogistic/problem/aliasing.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// The change of variables between the user's objective and an equal one that is safe to compute with.
///
/// The solvers are indifferent to units, so most data is used as it lies. Only a column so far off centre that sums
/// would cancel is shifted, and only one so large or small that squares would leave single precision is scaled.
class Conditioning {
 public:
  explicit Conditioning(const Objective& user) : outputs_(user.outputs()), columns_(user.columns()) {
    auto statistics = column_statistics(user.matrix(), user.observations());
    Penalty penalty = user.penalty();
    if (!user.has_intercept()) find_intercept_column(statistics, penalty);
    const bool intercept = user.has_intercept() || intercept_column_.has_value();
    if (choose_transform(statistics, penalty, intercept, user.matrix().is_sparse())) {
      shifted_ = shifted(user, shifts_, scales_);
      statistics = column_statistics(*shifted_, user.observations());
      rescale(penalty);
    }
    if (penalty.standardize) set_deviations(user, statistics, penalty.units);
    objective_.emplace(shifted_ ? *shifted_ : user.matrix(), user.observations(), std::move(penalty), intercept,
                       std::move(statistics));
    objective_->count_passes(shifted_ ? 2 : 1);
    objective_->set_aliased(find_aliased_columns(*objective_));
  }

  Conditioned& objective() { return *objective_; }

  /// With `standardize`: a column's standard deviation in the user's units.
  [[nodiscard]] double deviation(std::size_t j) const {
    return objective_->penalty().units[j] / (shifted_ ? scales_[j] : 1);
  }

  [[nodiscard]] std::vector<std::size_t> constant_columns() const {
    std::vector<std::size_t> constant = objective_->constant_columns();
    if (intercept_column_) std::erase(constant, *intercept_column_);
    return constant;
  }

  /// The user's coefficient of a column (or the intercept, as the column after the last) is unit(column) times the sum
  /// over j of recipe(column)[j] times the objective's coefficient j.
  [[nodiscard]] double unit(std::size_t column) const {
    if (column == intercept_column_) return 1 / intercept_value_;
    return shifted_ && column < columns_ ? scales_[column] : 1;
  }

  [[nodiscard]] Vector recipe(std::size_t column) const {
    const bool is_intercept = column == columns_ || column == intercept_column_;
    Vector weights(columns_ + 1);
    weights[is_intercept ? columns_ : column] = 1;
    for (const std::size_t j : objective_->movable_columns())
      weights[j] -= is_intercept && shifted_ ? shifts_[j] * scales_[j] : 0;
    return weights;
  }

  void to_internal(Vector& parameters) const {
    double* intercepts = &parameters[columns_ * outputs_];
    for (std::size_t k = 0; k < outputs_; ++k) {
      if (intercept_column_) intercepts[k] = intercept_value_ * parameters[*intercept_column_ * outputs_ + k];
      for (std::size_t j = 0; shifted_ && j < columns_; ++j) {
        intercepts[k] += shifts_[j] * parameters[j * outputs_ + k];
        parameters[j * outputs_ + k] /= scales_[j];
      }
      for (const std::size_t j : objective_->constant_columns()) parameters[j * outputs_ + k] = 0;
      for (const std::size_t j : objective_->aliased_columns()) parameters[j * outputs_ + k] = 0;
    }
  }

  void to_user(Vector& parameters) const {
    double* intercepts = &parameters[columns_ * outputs_];
    for (std::size_t k = 0; k < outputs_; ++k) {
      for (std::size_t j = 0; shifted_ && j < columns_; ++j) {
        parameters[j * outputs_ + k] *= scales_[j];
        intercepts[k] -= shifts_[j] * parameters[j * outputs_ + k];
      }
      if (intercept_column_)
        parameters[*intercept_column_ * outputs_ + k] = std::exchange(intercepts[k], 0) / intercept_value_;
    }
  }

  /// The same for a list of the parameters that are not 0.
  void to_user(std::vector<std::pair<std::size_t, double>>& entries) const {
    if (!shifted_ && !intercept_column_) return;
    Vector parameters(objective_->size());
    for (const auto& [index, value] : entries) parameters[index] = value;
    to_user(parameters);
    entries = nonzero_entries(parameters);
  }

 private:
  /// A constant column with no penalty is an intercept by another name, and lets the other columns be centred.
  void find_intercept_column(const std::vector<ColumnStatistics>& statistics, Penalty penalty) {
    for (std::size_t j = 0; j < columns_ && !intercept_column_; ++j) {
      if (!statistics[j].is_constant() || statistics[j].lowest == 0) continue;
      if (penalty.standardize) penalty.units[j] = 0;
      if (!penalty.is_free(j)) continue;
      intercept_column_ = j;
      intercept_value_ = statistics[j].lowest;
    }
  }

  static bool is_wild(double size) { return size > 1e12 || size < 1e-12; }
  static double half_range(const ColumnStatistics& column) { return column.highest / 2 - column.lowest / 2; }

  static bool is_off_centre(const ColumnStatistics& column, bool sparse) {
    // Squares of wild values are not to be trusted, so those are judged by their range.
    if (is_wild(column.magnitude())) return half_range(column) < 1e-2 * column.magnitude();
    // A sparse Gram matrix is summed without centring, so it bears less.
    return column.variance() < (sparse ? 1e-3 : 1e-6) * column.mean_square;
  }

  bool choose_transform(const std::vector<ColumnStatistics>& statistics, const Penalty& penalty, bool intercept,
                        bool sparse) {
    for (std::size_t j = 0; j < columns_; ++j) {
      const ColumnStatistics& column = statistics[j];
      if (column.is_constant() && (column.lowest == 0 || (intercept && column.magnitude() < 1e12))) continue;
      const bool shift = intercept && is_off_centre(column, sparse);
      const double extent = shift ? half_range(column) : column.magnitude();
      if (!shift && !is_wild(extent)) continue;
      // A penalty that outweighs a tiny column sets its scale instead.
      const double floor = penalty.standardize ? 0 : std::sqrt(penalty.ridge(j)) + penalty.lasso(j);
      const double size = std::max(extent, std::min(floor, 1.0));
      if (!shift && !is_wild(size)) continue;
      if (shifts_.empty()) {
        shifts_ = Vector(columns_);
        scales_ = Vector(columns_, 1);
      }
      if (shift) shifts_[j] = std::clamp(column.mean, column.lowest, column.highest);
      // A power of two changes no digits.
      if (size > 0 && is_wild(size)) scales_[j] = std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000));
    }
    return !shifts_.empty();
  }

  /// Without an intercept no column is shifted, and the variance of one that is far off centre takes another pass.
  void set_deviations(const Objective& user, const std::vector<ColumnStatistics>& statistics, Vector& out) const {
    const Vector scales = shifted_ ? scales_ : Vector(columns_, 1);
    Vector means(columns_);
    for (std::size_t j = 0; j < columns_; ++j) {
      const ColumnStatistics& column = statistics[j];
      out[j] = std::sqrt(column.variance());
      const bool is_shifted = shifted_ && shifts_[j] != 0;
      if (!is_shifted && !column.is_constant() && column.variance() < 1e-6 * column.mean_square)
        means[j] = column.mean / scales[j];
    }
    if (is_zero(means)) return;
    const auto centred = column_statistics(*shifted(user, means, scales), user.observations());
    for (std::size_t j = 0; j < columns_; ++j) out[j] = means[j] != 0 ? std::sqrt(centred[j].variance()) : out[j];
  }

  static std::unique_ptr<Matrix> shifted(const Objective& user, const Vector& shifts, const Vector& scales) {
    return together(user.ranks().team(), [&] { return user.matrix().shifted(shifts, scales); });
  }

  void rescale(Penalty& penalty) const {
    for (std::size_t j = 0; j < columns_; ++j) {
      penalty.units[j] *= scales_[j];
      if (penalty.lowest(j) != -unbounded)
        penalty.lower[j] = std::clamp(penalty.lower[j] / scales_[j], -unbounded, unbounded);
      if (penalty.highest(j) != unbounded)
        penalty.upper[j] = std::clamp(penalty.upper[j] / scales_[j], -unbounded, unbounded);
    }
  }

  std::size_t outputs_;
  std::size_t columns_;
  std::optional<std::size_t> intercept_column_;
  double intercept_value_ = 1;
  Vector shifts_;
  Vector scales_;
  std::unique_ptr<Matrix> shifted_;
  std::optional<Conditioned> objective_;
};

}  // namespace xlogistic::detail
