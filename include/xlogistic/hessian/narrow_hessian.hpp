#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "xlogistic/hessian/coordinates.hpp"
#include "xlogistic/hessian/curvature.hpp"
#include "xlogistic/matrix/gram_panel.hpp"

namespace xlogistic::detail {

/// Up to this many parameters for each output, one edge's Gram matrix is too little work to fill the kernels.
inline constexpr std::size_t narrow_width = 16;

/// outer_products() of u = (p₁·z, p₂·z, …) over this rank's rows, where z = √(s/S)·(1, x - centres).
inline Symmetric class_products(const Curvature& curvature, const Coordinates& coordinates, std::size_t parts) {
  const Conditioned& objective = curvature.objective();
  const std::vector<std::size_t>& columns = coordinates.groups()[0].columns;
  const std::size_t width = columns.size() + 1;
  std::vector<std::size_t> places(objective.columns(), narrow_width);
  for (std::size_t c = 0; c < columns.size(); ++c) places[columns[c]] = c + 1;
  const auto write = [&](std::size_t i, double* u) {
    const double root = std::sqrt(objective.observations().weight(i) / objective.total_weight());
    if (root == 0) return;
    double z[narrow_width + 1] = {1};
    if (!columns.empty()) objective.matrix().read_row(i, [&](std::size_t j, double value) { z[places[j]] = value; });
    for (std::size_t c = 0; c < width; ++c) z[c] = root * (z[c] - coordinates.centres[c]);
    for (std::size_t k = 0; k < objective.outputs(); ++k) {
      const double p = curvature.probabilities(k)[i];
      for (std::size_t c = 0; c < width; ++c) u[k * width + c] = p * z[c];
    }
  };
  return outer_products(objective.own_rows(), coordinates.size(), parts, objective.execution().simd, write);
}

/// The exact Hessian of a softmax whose outputs all have the same few columns, with all edges formed at once.
/// A diagonal block is the sum of its output's edges, so nothing cancels.
inline Symmetric narrow_hessian(const Curvature& curvature, const Coordinates& coordinates, std::size_t parts) {
  const Symmetric products = class_products(curvature, coordinates, parts);
  const std::size_t size = coordinates.size();
  const std::size_t width = size / coordinates.groups().size();
  Symmetric hessian(size);
  for (std::size_t first = 0; first < size; first += width) {
    for (std::size_t second = first + width; second < size; second += width) {
      for (std::size_t a = 0; a < width; ++a) {
        for (std::size_t b = 0; b < width; ++b) {
          const double edge = products[1 + first + a][1 + second + b];
          hessian[first + a][second + b] = -edge;
          hessian[first + a][first + b] += edge;
          hessian[second + a][second + b] += edge;
        }
      }
    }
  }
  return hessian;
}

}  // namespace xlogistic::detail
