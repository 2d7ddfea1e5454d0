#pragma once

#include "xlogistic/io/read_array.hpp"

#include <algorithm>

#include "xlogistic/io/array/array_source.hpp"

namespace xlogistic {
namespace detail {

XLOGISTIC_ENGINE void read_array_values(const std::filesystem::path& path, const std::string& type, ArrayRoom room) {
  Source source(path);
  ArraySource file(source);
  const ArrayHeader& header = file.header();
  if (type != numpy_type<double>() && type != header.type)
    fail(source.name(), ": the file holds values of NumPy's type ", header.type, ", but another was asked for");
  with_numpy_type(type, [&]<Number T>(T) {
    const Growing<T> values = file.read<T>(header.rows() * header.columns());
    T* const out = static_cast<T*>(room(header.shape));
    if (header.is_column_major) {
      copy_to_row_major(values, header, out);
    } else {
      std::ranges::copy(values.span(), out);
    }
  });
}

}  // namespace detail

XLOGISTIC_ENGINE DataMatrix map_array(const std::filesystem::path& path) {
  detail::Source source(path);
  detail::ArraySource file(source);
  return file.next(file.header().rows()).matrix();
}

}  // namespace xlogistic
