#pragma once

// The sizes at which the solvers take a number for rounding error.

namespace xlogistic::detail {

/// A sum over many rows, such as the objective or a gradient, is uncertain by about this share of its terms.
inline constexpr double objective_rounding = 1e-13;

/// A predicted decrease is quadratic in the gradient, so it has meaning down to this share of the objective.
inline constexpr double decrease_rounding = 1e-18;

/// A slope along a step below this share of the objective says nothing, not even by its sign.
inline constexpr double slope_rounding = 1e-20;

/// Keeps a divisor from 0. It is far below any real curvature, yet quotients by it stay finite.
inline constexpr double tiny = 1e-200;

}  // namespace xlogistic::detail
