#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/hessian/curvature.hpp"

namespace xlogistic::detail {

/// The diagonal of the Hessian of the centred columns, for problems too wide for a matrix. The means are the one
/// strong direction that nearly all data has, and they are treated exactly.
class DiagonalHessian {
 public:
  explicit DiagonalHessian(Conditioned& objective) : objective_(objective), outputs_(objective.outputs()) {}

  /// `value` is the objective there.
  void rebuild(const Curvature& curvature, double value) {
    // Wide data leaves most directions to the penalty alone, so the full diagonal would overstate them.
    constexpr double loss_share = 0.1;
    // A rare column whose few rows have lost their curvature would take a wild step without a floor, which is a share
    // of the objective. An orthant cuts wild steps short, and so needs the higher one.
    const double floor = (objective_.penalty().is_smooth() ? 0.003 : 0.1) * std::min(value, 1.0);
    const std::size_t columns = objective_.columns();
    curvature.diagonal(inverse_);
    centres_.reuse(columns);
    run_shares(columns, parts(), [&](std::size_t /*part*/, Range range) {
      for (std::size_t j = range.begin; j < range.end; ++j) {
        const ColumnStatistics& column = objective_.statistics(j);
        constexpr double least_spread = 1e-8;  // Without an intercept, a constant column has some curvature too.
        const double spread = column.variance() + least_spread * column.mean_square;
        const double share = loss_share * spread / std::max(column.mean_square, tiny);
        centres_[j] = column.mean;
        for (std::size_t p = j * outputs_; p < (j + 1) * outputs_; ++p) {
          inverse_[p] = 1 / (objective_.penalty().ridge(j) + share * inverse_[p] + floor * spread + tiny);
        }
      }
    });
    for (std::size_t p = columns * outputs_; p < inverse_.size(); ++p)
      inverse_[p] = 1 / (loss_share * inverse_[p] + floor);
    for (const auto* held : {&objective_.constant_columns(), &objective_.aliased_columns()}) {
      for (const std::size_t j : *held) std::fill_n(&inverse_[j * outputs_], outputs_, 0.0);
    }
    unrestricted_ = {};
    weigh_means();
  }

  /// Leaves out the parameters that are not free.
  void restrict_to(const Array<std::uint8_t>& is_free) {
    if (unrestricted_.empty()) unrestricted_ = inverse_;
    for (std::size_t p = 0; p < inverse_.size(); ++p) inverse_[p] = unrestricted_[p] * is_free[p];
    weigh_means();
  }

  /// Replaces v by scale·D⁻¹v.
  void solve(Vector& v, double scale) const {
    const std::size_t last = objective_.columns() * outputs_;
    if (!objective_.has_intercept()) {
      const Vector along = along_means(v.data(), outputs_, 1);
      for (std::size_t k = 0; k < outputs_; ++k) v[last + k] = along[k] * mean_weights_[k];
    }
    const std::size_t stride = round_up(outputs_) + line_width;
    Vector moved(parts() * stride);
    run_shares(objective_.columns(), parts(), [&](std::size_t part, Range range) {
      XLOGISTIC_AT_WIDTH(objective_.execution().simd, solve_at<W>(v.data(), range, scale, &moved[part * stride]));
    });
    for (std::size_t k = 0; k < outputs_; ++k) {
      v[last + k] *= scale * inverse_[last + k];
      for (std::size_t part = 0; part < parts(); ++part) v[last + k] -= moved[part * stride + k];
    }
    centre_across_outputs(&v[last], outputs_);
    if (!objective_.has_intercept()) std::fill_n(&v[last], outputs_, 0.0);
  }

 private:
  [[nodiscard]] std::size_t parts() const { return parts_for(objective_.execution(), objective_.size()); }

  /// With no intercept to absorb them, the means add h·μμᵀ to the Hessian. Sherman and Morrison's formula inverts that.
  void weigh_means() {
    if (objective_.has_intercept()) return;
    mean_weights_ = along_means(centres_.data(), 1, 0);
    for (std::size_t k = 0; k < outputs_; ++k)
      mean_weights_[k] = 1 / (mean_weights_[k] + inverse_[objective_.columns() * outputs_ + k]);
  }

  /// μᵀD⁻¹v for each output.
  [[nodiscard]] Vector along_means(const double* v, std::size_t column_stride, std::size_t output_stride) const {
    Vector sums(outputs_);
    for (std::size_t k = 0; k < outputs_; ++k) {
      const auto term = [&](std::size_t j) {
        return centres_[j] * inverse_[j * outputs_ + k] * v[j * column_stride + k * output_stride];
      };
      double sum = 0;
      std::size_t j = 0;
      for (; j + 4 <= centres_.size(); j += 4) sum += term(j) + term(j + 1) + (term(j + 2) + term(j + 3));
      for (; j < centres_.size(); ++j) sum += term(j);
      sums[k] = sum;
    }
    return sums;
  }

  /// Adds to `moved` how far each output's score at the centres moves.
  template <std::size_t W>
  XLOGISTIC_KERNEL void solve_at(double* v, Range columns, double scale, double* moved) const {
    using P = Pack<W>;
    const std::size_t outputs = outputs_;
    const double* intercepts = v + objective_.columns() * outputs;
    const double* inverse = inverse_.data();
    const double* centres = centres_.data();
    const bool is_smooth = objective_.penalty().is_smooth();
    std::size_t j = columns.begin;
    if (outputs == 1) {
      P sum{};
      for (; j + W <= columns.end; j += W) {
        const P step = (P::load(v + j) - P::load(centres + j) * intercepts[0]) * P::load(inverse + j) * scale;
        step.store(v + j);
        sum = multiply_add(step, P::load(centres + j), sum);
      }
      moved[0] = lane_sum(sum);
    }
    for (; j < columns.end; ++j) {
      double* row = v + j * outputs;
      for (std::size_t k = 0; k < outputs; ++k)
        row[k] = (row[k] - centres[j] * intercepts[k]) * inverse[j * outputs + k] * scale;
      if (is_smooth) centre_across_outputs(row, outputs);
      add_scaled<W>(moved, centres[j], row, outputs, moved);
    }
  }

  Conditioned& objective_;
  std::size_t outputs_;
  Vector inverse_;
  Vector unrestricted_;
  Vector centres_;
  Vector mean_weights_;
};

}  // namespace xlogistic::detail
