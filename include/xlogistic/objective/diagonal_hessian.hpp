#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "xlogistic/objective/coordinates.hpp"
#include "xlogistic/objective/curvature.hpp"

namespace xlogistic::detail {

/// The diagonal of the Hessian of the centred columns, for problems too wide for a matrix.
class DiagonalHessian {
 public:
  explicit DiagonalHessian(Conditioned& objective) : objective_(objective) {}

  void rebuild(const Curvature& curvature) {
    // Wide data leaves most directions to the penalty alone, so the full diagonal would overstate them.
    const double loss_share = TUNE("share", 0.1);
    const std::size_t outputs = objective_.outputs();
    curvature.column_sums(inverse_, true);
    centres_.reuse(objective_.columns());
    run_shares(objective_.columns() + 1, parts(), [&](std::size_t /*part*/, Range range) {
      for (std::size_t j = range.begin; j < range.end; ++j) {
        double share = loss_share;
        if (j < objective_.columns() && objective_.has_intercept()) {
          centres_[j] = objective_.statistics(j).mean;
          share *= objective_.spread(j) / std::max(objective_.statistics(j).mean_square, 1e-300);
        }
        for (std::size_t p = j * outputs; p < (j + 1) * outputs; ++p) {
          inverse_[p] = 1 / std::max(objective_.penalty().ridge(j) + share * inverse_[p], floor(j));
        }
      }
    });
    for (const auto* held : {&objective_.constant_columns(), &objective_.aliased_columns()}) {
      for (const std::size_t j : *held) std::fill_n(&inverse_[j * outputs], outputs, 0.0);
    }
  }

  /// Replaces v by scale·D⁻¹v.
  void solve(Vector& v, double scale) const {
    const std::size_t outputs = objective_.outputs();
    const std::size_t last = objective_.columns() * outputs;
    const std::size_t stride = round_up(outputs);
    Vector moved(parts() * stride);
    run_shares(objective_.columns(), parts(), [&](std::size_t part, Range range) {
      XLOGISTIC_AT_WIDTH(objective_.execution().simd, solve_at<W>(v.data(), range, scale, &moved[part * stride]));
    });
    for (std::size_t k = 0; k < outputs; ++k) {
      v[last + k] *= scale * inverse_[last + k];
      for (std::size_t part = 0; part < parts(); ++part) v[last + k] -= moved[part * stride + k];
    }
    centre_across_outputs(&v[last], outputs);
  }

 private:
  [[nodiscard]] std::size_t parts() const { return parts_for(objective_.execution(), 4 * objective_.size()); }

  /// Keeps steps finite where all curvature is gone.
  [[nodiscard]] double floor(std::size_t j) const {
    return std::max(1e-30 * (j < objective_.columns() ? objective_.spread(j) : 1), 1e-200);
  }

  /// Adds to `moved` how far each output's score at the centres moves.
  template <std::size_t W>
  XLOGISTIC_KERNEL void solve_at(double* v, Range columns, double scale, double* moved) const {
    using P = Pack<W>;
    const std::size_t outputs = objective_.outputs();
    const double* intercepts = v + objective_.columns() * outputs;
    const double* inverse = inverse_.data();
    const double* centres = centres_.data();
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
      centre_across_outputs(row, outputs);
      for (std::size_t k = 0; k < outputs; ++k) moved[k] += centres[j] * row[k];
    }
  }

  Conditioned& objective_;
  Vector inverse_;
  Vector centres_;
};

}  // namespace xlogistic::detail
