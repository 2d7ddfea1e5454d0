#pragma once

// NumPy's npy files and MNIST's IDX files, gzipped or not. Link zlib to use this header.

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <filesystem>

#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/io/array/array_source.hpp"

namespace xlogistic {

/// An array in its own shape: MNIST's images are 60000 x 28 x 28, and `images.reshape({60000, 784})` makes them a
/// matrix without a copy. `Element` is the file's type, or double, to which any converts.
template <Number Element = double>
xt::xarray<Element, xt::layout_type::row_major> read_array(const std::filesystem::path& path) {
  detail::Source source(path);
  detail::ArraySource file(source);
  const detail::ArrayHeader& header = file.header();
  if (!std::same_as<Element, double> && !header.holds<Element>())
    detail::fail(source.name(), ": the file holds values of NumPy's type ", header.type, ", but another was asked for");
  const auto values = file.read<Element>(header.rows() * header.columns());
  auto array = xt::xarray<Element, xt::layout_type::row_major>::from_shape(header.shape);
  if (!header.is_column_major) std::ranges::copy(values.span(), array.data());
  for (std::size_t p = 0, columns = header.columns(); header.is_column_major && p < values.size(); ++p)
    array.data()[p % header.rows() * columns + p / header.rows()] = values[p];
  return array;
}

/// An array as X, one row for each entry of its first dimension. A file of float64, float32 or bytes that is not
/// gzipped is mapped: it takes no memory of its own, may be larger than memory, and must not change while in use.
inline DataMatrix map_array(const std::filesystem::path& path) {
  detail::Source source(path);
  detail::ArraySource file(source);
  return file.next(file.header().rows()).matrix();
}

}  // namespace xlogistic
