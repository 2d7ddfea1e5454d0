#pragma once

// NumPy's npy files and MNIST's IDX files, gzipped or not. Link zlib to use this header.

#include "xlogistic/core/standard.hpp"

#ifdef XLOGISTIC_HAS_CXX20

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "xlogistic/core/callback.hpp"
#include "xlogistic/core/engine.hpp"
#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/io/array/numpy_type.hpp"
#include "xlogistic/io/data_matrix.hpp"

namespace xlogistic {
namespace detail {

/// Returns where the values of an array of this shape are to go.
using ArrayRoom = Borrowed<void*, const std::vector<std::size_t>&>;

void read_array_values(const std::filesystem::path& path, const std::string& type, ArrayRoom room);

}  // namespace detail

/// An array in its own shape: MNIST's images are 60000 x 28 x 28, and `images.reshape({60000, 784})` makes them a
/// matrix without a copy. `Element` is the file's type, or double, to which any converts.
template <Number Element = double>
xt::xarray<Element, xt::layout_type::row_major> read_array(const std::filesystem::path& path) {
  xt::xarray<Element, xt::layout_type::row_major> array;
  detail::read_array_values(path, detail::numpy_type<Element>(), [&](const std::vector<std::size_t>& shape) {
    array.resize(shape);
    return array.data();
  });
  return array;
}

/// An array as X, one row for each entry of its first dimension. A file of float64, float32 or bytes that is not
/// gzipped is mapped: it takes no memory of its own, may be larger than memory, and must not change while in use.
DataMatrix map_array(const std::filesystem::path& path);

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/io/read_array.ipp"
#endif

#endif
