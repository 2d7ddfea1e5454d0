#pragma once

#include <cstddef>
#include <utility>

#include "xlogistic/matrix/vector_kernels.hpp"

namespace xlogistic::detail {

/// Solves H·x = b by preconditioned conjugate gradients (Hestenes and Stiefel, 1952), without forming H.
struct ConjugateGradients {
  /// times(v, out) sets out = H·v.
  Callback<const Vector&, Vector&> times;
  /// Replaces v by M⁻¹v.
  Callback<Vector&> precondition;
  /// Given the first residual's size rᵀM⁻¹r, returns the size at which to stop.
  Borrowed<double, double> enough;
  /// Past this many, a new Newton step from a better point gains more. The caller sees the residual that is left.
  std::size_t iterations = 500;

  /// Returns the last residual's size.
  double solve(const Execution& execution, const Vector& b, Vector& x) const {
    Vector residual = b;
    Vector scaled;
    Vector search(b.size());
    Vector product;
    x = Vector(b.size());
    double size = 1;
    double target = 0;
    for (std::size_t iteration = 0;; ++iteration) {
      scaled = residual;
      precondition(scaled);
      const double previous = std::exchange(size, dot(execution, residual, scaled));
      if (iteration == 0) target = enough(size);
      if (size <= target || iteration == iterations) return size;
      add_scaled(execution, scaled, size / previous, search, search.data());
      times(search, product);
      const double curvature = dot(execution, search, product);
      // A direction without curvature has no best step, but it still descends.
      constexpr double flat = 1e-100;
      if (!(curvature > flat * size)) {
        if (iteration == 0) x = search;
        return size;
      }
      add_scaled(execution, x, size / curvature, search, x.data());
      add_scaled(execution, residual, -size / curvature, product, residual.data());
    }
  }
};

}  // namespace xlogistic::detail
