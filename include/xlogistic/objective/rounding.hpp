#pragma once

// The sizes at which the solvers take a number for rounding error.

#include <cstdlib>
#define KNOB(name, value)                                              \
  ([] {                                                                \
    static const double v = getenv(name) ? atof(getenv(name)) : value; \
    return v;                                                          \
  }())
namespace xlogistic::detail {

/// A sum over many rows, such as the objective or a gradient, is uncertain by about this share of its terms.
inline constexpr double objective_rounding = 1e-13;

/// A slope along a step below this share of the objective says nothing, not even by its sign.
inline constexpr double slope_rounding = 1e-20;

/// Keeps a divisor from 0. It is far below any real curvature, yet quotients by it stay finite.
inline constexpr double tiny = 1e-200;

}  // namespace xlogistic::detail
