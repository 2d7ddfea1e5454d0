#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "xlogistic/problem/aliasing.hpp"
#include "xlogistic/problem/conditioned.hpp"
#include "xlogistic/problem/deviations.hpp"

namespace xlogistic::detail {

/// The change of variables between the user's objective and an equal one that is safe to compute with.
///
/// The solvers are indifferent to units, so most data is used without a copy. Only a column so far off centre that sums
/// would cancel is shifted, and only one so large or small that squares would leave single precision is scaled. After
/// that, an unpenalised column that is nearly a combination of earlier ones is replaced by its residual: see Aliasing.
class Conditioning {
 public:
  explicit Conditioning(const Objective& user) : outputs_(user.outputs()), columns_(user.columns()) {
    auto statistics = column_statistics(user.matrix(), user.observations());
    Penalty penalty = user.penalty();
    if (!user.has_intercept()) find_intercept_column(statistics, penalty);
    const bool intercept = user.has_intercept() || intercept_column_.has_value();
    if (choose_transform(statistics, penalty, intercept, user.matrix().is_sparse())) {
      shifted_ = together(user.ranks().team(), [&] { return user.matrix().shifted(shifts_, scales_); });
      statistics = column_statistics(*shifted_, user.observations());
      rescale(penalty);
    }
    if (penalty.standardize) set_deviations(user, statistics, penalty.units);
    unmixed_.emplace(shifted_ ? *shifted_ : user.matrix(), user.observations(), std::move(penalty), intercept,
                     std::move(statistics));
    Vector origins = shifts_;
    for (std::size_t j = 0; j < origins.size(); ++j) origins[j] *= scales_[j];
    aliasing_.emplace(*unmixed_, std::move(origins));
    objective().count_passes(shifted_ ? 2 : 1);
  }

  [[nodiscard]] Conditioned& objective() const { return aliasing_->objective(); }

  /// The objective before any column was replaced by its residual. Each of its columns is the user's in other units.
  [[nodiscard]] const Conditioned& unmixed() const { return *unmixed_; }

  /// The user's columns that some columns of the objective are made from, ascending.
  [[nodiscard]] std::vector<std::size_t> sources(Indices columns) const {
    std::set<std::size_t> found(columns.begin(), columns.end());
    for (const Replacement& made : std::views::reverse(replacements())) {
      if (!found.contains(made.column)) continue;
      for (const auto& [j, weight] : made.others) found.insert(j);
    }
    return {found.begin(), found.end()};
  }

  /// The weights with which the objective's columns, and then its intercept, add up to a column of unmixed().
  [[nodiscard]] Vector composition(std::size_t column) const {
    Vector weights(columns_ + 1);
    weights[column] = 1;
    mix(weights.data(), 1);
    return weights;
  }

  [[nodiscard]] std::vector<std::size_t> constant_columns() const {
    std::vector<std::size_t> constant = unmixed_->constant_columns();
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
    for (const std::size_t j : unmixed_->movable_columns())
      weights[j] -= is_intercept && shifted_ ? shifts_[j] * scales_[j] : 0;
    for (const Replacement& made : replacements()) {
      double sum = weights[made.column] + made.constant * weights[columns_];
      for (const auto& [j, weight] : made.others) sum += weight * weights[j];
      weights[made.column] = made.scale * sum;
    }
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
      for (const std::size_t j : unmixed_->constant_columns()) parameters[j * outputs_ + k] = 0;
      for (const std::size_t j : unmixed_->aliased_columns()) parameters[j * outputs_ + k] = 0;
      mix(&parameters[k], outputs_);
    }
  }

  void to_user(Vector& parameters) const {
    double* intercepts = &parameters[columns_ * outputs_];
    for (std::size_t k = 0; k < outputs_; ++k) {
      unmix(&parameters[k], outputs_);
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
    if (!shifted_ && !intercept_column_ && replacements().empty()) return;
    Vector parameters(unmixed_->size());
    for (const auto& [index, value] : entries) parameters[index] = value;
    to_user(parameters);
    entries = nonzero_entries(parameters);
  }

 private:
  /// A column is off centre if its variance is below this share of its mean square: sums of squares lose six digits.
  static constexpr double off_centre = 1e-6;
  /// The same for a sparse matrix, whose Gram matrix is summed without centring.
  static constexpr double off_centre_if_sparse = 1e-3;
  /// The same for half the range as a share of the largest value, where squares may overflow or vanish.
  static constexpr double off_centre_if_wild = 1e-2;

  [[nodiscard]] const std::vector<Replacement>& replacements() const { return aliasing_->replacements(); }

  /// From one output's parameters in unmixed(), which lie `stride` apart, to those in objective() with the same scores.
  void mix(double* parameters, std::size_t stride) const {
    for (const Replacement& made : replacements()) {
      double& own = parameters[made.column * stride];
      for (const auto& [j, weight] : made.others) parameters[j * stride] -= weight * own;
      parameters[columns_ * stride] -= made.constant * own;
      own /= made.scale;
    }
  }

  /// The inverse of mix().
  void unmix(double* parameters, std::size_t stride) const {
    for (const Replacement& made : std::views::reverse(replacements())) {
      const double own = parameters[made.column * stride] *= made.scale;
      for (const auto& [j, weight] : made.others) parameters[j * stride] += weight * own;
      parameters[columns_ * stride] += made.constant * own;
    }
  }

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

  static double half_range(const ColumnStatistics& column) { return column.highest / 2 - column.lowest / 2; }

  static bool is_off_centre(const ColumnStatistics& column, bool sparse) {
    if (is_wild(column.magnitude())) return half_range(column) < off_centre_if_wild * column.magnitude();
    return column.variance() < (sparse ? off_centre_if_sparse : off_centre) * column.mean_square;
  }

  bool choose_transform(const std::vector<ColumnStatistics>& statistics, const Penalty& penalty, bool intercept,
                        bool sparse) {
    for (std::size_t j = 0; j < columns_; ++j) {
      const ColumnStatistics& column = statistics[j];
      if (column.is_constant() && (column.lowest == 0 || (intercept && !is_wild(std::max(column.magnitude(), 1.0)))))
        continue;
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
      scales_[j] = taming_scale(size);
    }
    return !shifts_.empty();
  }

  /// Without an intercept no column is shifted, so the variance of one that is far off centre must be measured again.
  void set_deviations(const Objective& user, const std::vector<ColumnStatistics>& statistics, Vector& out) const {
    Vector measured;
    for (std::size_t j = 0; j < columns_; ++j) {
      const ColumnStatistics& column = statistics[j];
      const bool cancels = !column.is_constant() && column.variance() < off_centre * column.mean_square;
      if (cancels && measured.empty()) measured = column_deviations(user.matrix(), user.observations());
      out[j] = cancels ? measured[j] * (shifted_ ? scales_[j] : 1) : std::sqrt(column.variance());
    }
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
  std::optional<Conditioned> unmixed_;
  std::optional<Aliasing> aliasing_;
};

}  // namespace xlogistic::detail
