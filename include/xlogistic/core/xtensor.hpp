#pragma once

// The one header that includes xtensor, whose headers moved into folders in 0.26.
#if __has_include(<xtensor/containers/xtensor.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#include <xtensor/core/xnoalias.hpp>
#include <xtensor/views/xstrided_view.hpp>
#include <xtensor/views/xview.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#include <xtensor/xnoalias.hpp>
#include <xtensor/xstrided_view.hpp>
#include <xtensor/xtensor.hpp>
#include <xtensor/xview.hpp>
#endif

#include "xlogistic/core/error.hpp"

namespace xlogistic {

/// An xtensor container, adaptor, view or lazy expression of numbers.
template <class T>
concept Expression = xt::is_xexpression<T>::value && Number<typename T::value_type>;

}  // namespace xlogistic
