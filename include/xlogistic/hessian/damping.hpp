#pragma once

#include <algorithm>
#include <cstddef>

#include "xlogistic/hessian/quadratic_model.hpp"

namespace xlogistic::detail {

/// Rows far on the wrong side have slope but no curvature, and a model may then promise more than the whole objective.
inline bool is_absurd(double fall, double value) { return !is_finite(fall) || fall > 10 * value; }

/// The curvature to add to each slot, in proportion to its mean square, so that a model promises no more than that.
inline Vector damping(const Conditioned& objective, const Coordinates& coordinates, const Point& point) {
  Vector squares(coordinates.size(), 1);
  coordinates.for_each_coefficient([&](std::size_t slot, std::size_t j, std::size_t /*parameter*/) {
    const double off_centre = objective.statistics(j).mean - coordinates.centres[slot];
    squares[slot] = objective.statistics(j).variance() + off_centre * off_centre;
  });
  QuadraticModel model;
  model.reset(objective, coordinates, point);
  double fall = 0;
  for (std::size_t slot = 0; slot < squares.size(); ++slot)
    model.unknowns[slot].minimise(model.slopes[slot], squares[slot], fall);
  for (double& square : squares) square *= std::max(fall, 0.0) / point.value;
  return squares;
}

inline void add_to_diagonal(Symmetric& matrix, const Vector& values) {
  for (std::size_t slot = 0; slot < values.size(); ++slot) matrix[slot][slot] += values[slot];
}

}  // namespace xlogistic::detail
