#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include "xlogistic/hessian/preconditioner.hpp"
#include "xlogistic/solver/driver/verdict.hpp"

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
    Forecast forecast = solve(point, nullptr, direction);
    if (preconditioner_ || (!is_absurd(forecast.gap, point.value) && !misses_a_slope(point, forecast))) return forecast;
    const bool was_singular = forecast.is_singular;
    forecast = solve(point, &point, direction);
    forecast.is_singular = forecast.is_singular || was_singular;
    return forecast;
  }

 private:
  Forecast solve(const Point& point, const Point* damped_at, Vector& direction) {
    direction = point.gradient;
    Forecast forecast{.is_inexact = preconditioner_.has_value()};
    if (preconditioner_) {
      preconditioner_->rebuild(point);
      conjugate_gradients(*preconditioner_, point, direction);
    } else {
      FactoredHessian hessian(curvature_, {}, damped_at);
      hessian.solve(direction);
      forecast.is_singular = hessian.is_singular();
      if (forecast.is_singular) forecast.weak_step = hessian.weak_step(point.gradient);
      centre_across_outputs(forecast.weak_step, objective_.outputs());
    }
    centre_across_outputs(direction, objective_.outputs());
    for (double& value : direction) value = -value;
    forecast.gap = -dot(objective_.execution(), point.gradient, direction) / 2;
    return forecast;
  }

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
  [[nodiscard]] bool misses_a_slope(const Point& point, const Forecast& forecast) const {
    for (std::size_t p = 0; forecast.is_singular && p < point.gradient.size(); ++p) {
      const std::size_t j = p / objective_.outputs();
      const double square = j < objective_.columns() ? objective_.statistics(j).mean_square : 1;
      const double curvature = std::max(square / 4 + objective_.penalty().ridge(j), 1e-200);
      if (point.gradient[p] * point.gradient[p] / curvature / 2 > 2 * forecast.gap + 1e-20 * point.value) return true;
    }
    return false;
  }

  Conditioned& objective_;
  Curvature curvature_;
  std::optional<Preconditioner> preconditioner_;
};

}  // namespace xlogistic::detail
