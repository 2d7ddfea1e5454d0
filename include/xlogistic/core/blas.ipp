#pragma once

// The one header that calls BLAS. Only level-2 routines are used: they start no threads, so a threaded BLAS never
// competes with OpenMP's pool.

// xtensor-blas 0.21 and later silently use their own slow loops unless this is defined.
#if !defined(HAVE_CBLAS) && !defined(XTENSOR_USE_FLENS_BLAS)
#define HAVE_CBLAS 1
#endif

#include <complex>  // cxxblas uses it without including it
#include <cstddef>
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

}  // namespace xlogistic::detail
