#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "xlogistic/solver/preconditioner.hpp"
#include "xlogistic/solver/verdict.hpp"

namespace xlogistic::detail {

/// Solves H·direction = -gradient: by Cholesky where the matrix fits, otherwise by conjugate gradients.
class NewtonDirection {
 public:
  explicit NewtonDirection(Conditioned& objective) : objective_(objective), curvature_(objective) {
    if ((objective.movable_columns().size() + 1) * objective.outputs() > largest_matrix)
      preconditioner_.emplace(objective);
  }

  Forecast find(const Point& point, Vector& direction) {
    curvature_.move_to(point);
    direction = point.gradient;
    Forecast forecast{.is_inexact = preconditioner_.has_value()};
    if (preconditioner_) {
      preconditioner_->rebuild(point);
      conjugate_gradients(*preconditioner_, point, direction);
    } else {
      FactoredHessian hessian(curvature_, {});
      hessian.solve(direction);
      forecast.is_singular = hessian.is_singular();
    }
    centre_across_outputs(direction, objective_.outputs());
    for (double& value : direction) value = -value;
    forecast.gap = -dot(objective_.execution(), point.gradient, direction) / 2;
    if (forecast.is_singular) cover_blind_spot(point, direction, forecast);
    return forecast;
  }

 private:
  void conjugate_gradients(Preconditioner& preconditioner, const Point& point, Vector& solution) const {
    const Execution& execution = objective_.execution();
    Vector residual = point.gradient;
    Vector scaled;
    Vector search(residual.size());
    Vector bent;
    solution.set_to_zero();
    double size = 1;
    double enough = 0;
    for (std::size_t iteration = 0; iteration < 500; ++iteration) {
      scaled = residual;
      preconditioner.solve(scaled);
      const double previous = std::exchange(size, dot(execution, residual, scaled));
      // Tighter as the optimum nears, which keeps the convergence faster than linear.
      if (iteration == 0) enough = size * std::clamp(size / point.value, 1e-8, 1e-2);
      if (size <= enough) return;
      add_scaled(execution, scaled, size / previous, search, search.data());
      curvature_.times(search, bent);
      const double bend = dot(execution, search, bent);
      if (!(bend > 1e-100 * size)) {
        if (iteration == 0) solution = search;
        return;
      }
      add_scaled(execution, solution, size / bend, search, solution.data());
      add_scaled(execution, residual, -size / bend, bent, residual.data());
    }
  }

  /// A direction without curvature may still slope, as under large offsets. No row's curvature exceeds 1/4, so each
  /// single parameter promises a fall; if the best beats Newton's, Newton has missed it.
  void cover_blind_spot(const Point& point, Vector& direction, Forecast& forecast) const {
    const std::size_t outputs = objective_.outputs();
    for (std::size_t p = 0; p < direction.size(); ++p) {
      const std::size_t j = p / outputs;
      const double square = j < objective_.columns() ? objective_.statistics(j).mean_square : 1;
      const double step = -point.gradient[p] / std::max(square / 4 + objective_.penalty().ridge(j), 1e-200);
      if (-step * point.gradient[p] / 2 <= 2 * forecast.gap + 1e-20 * point.value) continue;
      direction.set_to_zero();
      direction[p] = step;
      centre_across_outputs(&direction[j * outputs], outputs);
      forecast.gap = -step * point.gradient[p] / 2;
    }
  }

  Conditioned& objective_;
  Curvature curvature_;
  std::optional<Preconditioner> preconditioner_;
};

}  // namespace xlogistic::detail
