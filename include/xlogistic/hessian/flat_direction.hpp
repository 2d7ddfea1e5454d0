#pragma once

// Adding the same amount to every class's coefficient of a column changes no probability of a softmax. So its Hessian
// is singular along that flat direction, and its parameters are only settled up to it.

#include <algorithm>
#include <cstddef>
#include <optional>

#include "xlogistic/matrix/indices.hpp"
#include "xlogistic/matrix/symmetric.hpp"

namespace xlogistic::detail {

/// Makes a Hessian regular along the direction that moves all `indices` alike, by doubling the largest of their
/// diagonal entries. A solve then leaves that one parameter at 0, and gives the same differences between classes.
/// Returns its index, or nothing if there is no such direction.
inline std::optional<std::size_t> pin_flat_direction(Symmetric& hessian, Indices indices) {
  if (indices.size() < 2) return {};
  const std::size_t stiffest = std::ranges::max(indices, {}, [&](std::size_t i) { return hessian[i][i]; });
  hessian[stiffest][stiffest] *= 2;
  return stiffest;
}

/// Removes the part of one column's coefficients that lies along the flat direction.
inline void centre_across_outputs(double* values, std::size_t outputs) {
  if (outputs == 1) return;
  double mean = 0;
  for (std::size_t k = 0; k < outputs; ++k) mean += values[k];
  mean /= static_cast<double>(outputs);
  for (std::size_t k = 0; k < outputs; ++k) values[k] -= mean;
}

inline void centre_across_outputs(Vector& parameters, std::size_t outputs) {
  for (std::size_t p = 0; outputs > 1 && p < parameters.size(); p += outputs)
    centre_across_outputs(&parameters[p], outputs);
}

}  // namespace xlogistic::detail
