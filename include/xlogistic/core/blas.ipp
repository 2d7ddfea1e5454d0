#pragma once

// The one header that calls BLAS. A threaded BLAS would compete with our own threads, and round differently for each
// number of its threads. So it is only given work that OpenBLAS does on the calling thread.

// xtensor-blas 0.21 and later silently use their own slow loops unless this is defined.
#if !defined(HAVE_CBLAS) && !defined(XTENSOR_USE_FLENS_BLAS)
#define HAVE_CBLAS 1
#endif

#include <algorithm>
#include <complex>  // cxxblas uses it without including it
#include <concepts>
#include <cstddef>
#include <limits>
#include <xtensor-blas/xblas_config.hpp>
// clang-format off
#include <xflens/cxxblas/cxxblas.cxx>
// clang-format on

#include "xlogistic/core/blas.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void solve_triangle(const double* upper, std::size_t stride, std::size_t size, Transposed transposed,
                                     double* x) {
  if (size == 0) return;
  cxxblas::trsv(cxxblas::RowMajor, cxxblas::Upper, transposed == Transposed::yes ? cxxblas::Trans : cxxblas::NoTrans,
                cxxblas::NonUnit, static_cast<xt::blas_index_t>(size), upper, static_cast<xt::blas_index_t>(stride), x,
                xt::blas_index_t{1});
}

XLOGISTIC_ENGINE std::size_t largest_quick_triangle() {
#ifdef XTENSOR_USE_FLENS_BLAS
  // xtensor-blas's own loops are not vectorised.
  return 32;
#else
  return static_cast<std::size_t>(std::numeric_limits<xt::blas_index_t>::max());
#endif
}

#ifndef XLOGISTIC_VECTOR_EXTENSIONS
template <std::floating_point T>
void call_blas(const BlasProduct<T>& product) {
  const auto index = [](std::size_t size) { return static_cast<xt::blas_index_t>(size); };
  const auto& [rows, depth, columns, a, b, out] = product;
  // BLAS reads each matrix as stored by rows, or as the transpose of one that is.
  const auto is_by_rows = [](Factors<T> x, std::size_t width) { return x.depth_stride == 1 && x.row_stride >= width; };
  const bool a_by_rows = is_by_rows(a, depth);
  const bool b_by_rows = is_by_rows(b, columns);
  const xt::blas_index_t b_stride = index(b_by_rows ? b.row_stride : b.depth_stride);
  if (rows == 1) {
    cxxblas::gemv(cxxblas::RowMajor, b_by_rows ? cxxblas::Trans : cxxblas::NoTrans, index(b_by_rows ? depth : columns),
                  index(b_by_rows ? columns : depth), T{1}, b.data, b_stride, a.data, index(a.depth_stride), T{1},
                  out.data, index(1));
    return;
  }
  cxxblas::gemm(cxxblas::RowMajor, a_by_rows ? cxxblas::NoTrans : cxxblas::Trans,
                b_by_rows ? cxxblas::NoTrans : cxxblas::Trans, index(rows), index(columns), index(depth), T{1}, a.data,
                index(a_by_rows ? a.row_stride : a.depth_stride), b.data, b_stride, T{1}, out.data, index(out.stride));
}

template <std::floating_point T>
bool add_product_in_tiles(const BlasProduct<T>& product) {
  const auto& [rows, depth, columns, a, b, out] = product;
  const std::size_t longest = std::max({a.row_stride, a.depth_stride, b.row_stride, b.depth_stride, out.stride});
  if (longest > static_cast<std::size_t>(std::numeric_limits<xt::blas_index_t>::max())) return false;
  if (rows == 0 || depth == 0 || columns == 0) return true;
  // OpenBLAS starts threads for a gemv of 9,216 multiply-adds, and for a gemm of more than 64³.
  constexpr std::size_t gemv_work = 9215;
  constexpr std::size_t edge = 64;
  for (std::size_t i = 0; i < rows; i += edge) {
    const std::size_t height = std::min(edge, rows - i);
    const std::size_t area = height == 1 ? gemv_work : edge * edge * edge / height;
    const std::size_t tile_depth = std::min(depth, area / std::min(columns, edge));
    const std::size_t tile_width = area / tile_depth;
    for (std::size_t j = 0; j < columns; j += tile_width) {
      for (std::size_t k = 0; k < depth; k += tile_depth) {
        call_blas<T>({height,
                      std::min(tile_depth, depth - k),
                      std::min(tile_width, columns - j),
                      {a.data + i * a.row_stride + k * a.depth_stride, a.row_stride, a.depth_stride},
                      {b.data + k * b.row_stride + j * b.depth_stride, b.row_stride, b.depth_stride},
                      out.from(i, j)});
      }
    }
  }
  return true;
}

XLOGISTIC_ENGINE bool add_product(const BlasProduct<double>& product) { return add_product_in_tiles(product); }
XLOGISTIC_ENGINE bool add_product(const BlasProduct<float>& product) { return add_product_in_tiles(product); }
#endif

}  // namespace xlogistic::detail
