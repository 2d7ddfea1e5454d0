#pragma once

#include <cstddef>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/rows.hpp"

namespace xlogistic::detail {

enum class Transposed : bool { no, yes };

/// Replaces x by U⁻¹x or U⁻ᵀx, for the leading size × size part of a row-major upper triangle.
void solve_triangle(const double* upper, std::size_t stride, std::size_t size, Transposed transposed, double* x);

/// A larger triangle is solved faster in pieces of this size, with our own kernels between them.
std::size_t largest_quick_triangle();

/// A matrix whose element (i, k) is data[i·row_stride + k·depth_stride].
template <Number T>
struct Factors {
  const T* data;
  std::size_t row_stride;
  std::size_t depth_stride;
};

#ifndef XLOGISTIC_VECTOR_EXTENSIONS
/// out += a·b, where a is rows × depth and b is depth × columns. In each, one stride is 1 and lines do not overlap.
/// It stands in for our kernels where the compiler cannot make vector code of them.
template <Number T>
struct BlasProduct {
  std::size_t rows;
  std::size_t depth;
  std::size_t columns;
  Factors<T> a;
  Factors<T> b;
  Rows<T> out;
};

/// These return false, having done nothing, if a stride is too large for BLAS's integers.
bool add_product(const BlasProduct<double>& product);
bool add_product(const BlasProduct<float>& product);
#endif

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/core/blas.ipp"
#endif
