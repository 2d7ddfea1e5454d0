#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/hessian/quadratic_model.hpp"

namespace xlogistic::detail {

/// Rows far on the wrong side have slope but no curvature, and a model may then predict a decrease of many times the
/// whole objective.
inline bool is_absurd(double decrease, double value) { return !is_finite(decrease) || decrease > 10 * value; }

/// The curvature to add to each index, in proportion to its mean square, so that a model predicts no more than the
/// objective itself (Levenberg, 1944; Marquardt, 1963).
inline Vector damping(const Conditioned& objective, const Coordinates& coordinates, const Point& point) {
  Vector squares(coordinates.size(), 1);
  coordinates.for_each_coefficient([&](std::size_t index, std::size_t j, std::size_t /*parameter*/) {
    const double off_centre = objective.statistics(j).mean - coordinates.centres[index];
    squares[index] = objective.statistics(j).variance() + off_centre * off_centre;
  });
  QuadraticModel model;
  model.reset(objective, coordinates, point);
  double decrease = 0;
  for (std::size_t index = 0; index < squares.size(); ++index)
    model.unknowns[index].minimise(model.slopes[index], squares[index], decrease);
  for (double& square : squares) square *= std::max(decrease, 0.0) / point.value;
  return squares;
}

inline void add_to_diagonal(Symmetric& matrix, const Vector& values) {
  for (std::size_t index = 0; index < values.size(); ++index) matrix[index][index] += values[index];
}

}  // namespace xlogistic::detail
