#pragma once

#include <cstddef>

#include "xlogistic/core/attributes.hpp"

namespace xlogistic::detail {

enum class Transposed : bool { no, yes };

/// Replaces x by U⁻¹x or U⁻ᵀx, for the leading size × size part of a row-major upper triangle.
void solve_triangle(const double* upper, std::size_t stride, std::size_t size, Transposed transposed, double* x);

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/core/blas.ipp"
#endif
