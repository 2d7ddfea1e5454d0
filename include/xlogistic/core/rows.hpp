#pragma once

#include <cstddef>
#include <type_traits>

#include "xlogistic/core/attributes.hpp"
#include "xlogistic/core/number.hpp"

namespace xlogistic::detail {

/// Rows of contiguous values, `stride` apart.
template <Number T>
struct Rows {
  T* data = nullptr;
  std::size_t stride = 0;
  XLOGISTIC_KERNEL T* operator[](std::size_t row) const { return data + row * stride; }
  [[nodiscard]] Rows from(std::size_t row, std::size_t column) const { return {data + row * stride + column, stride}; }
  operator Rows<const T>() const
    requires(!std::is_const_v<T>)
  {
    return {data, stride};
  }
};

}  // namespace xlogistic::detail
