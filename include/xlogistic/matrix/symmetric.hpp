#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/core/array.hpp"
#include "xlogistic/matrix/products.hpp"
#include "xlogistic/matrix/vector_kernels.hpp"

namespace xlogistic::detail {

/// A square matrix, padded for the kernels. Unless mirrored, only its upper triangle means anything.
template <std::floating_point T>
class Triangle {
 public:
  Triangle() = default;
  XLOGISTIC_OUT_OF_LINE explicit Triangle(std::size_t size)
      : size_(size), stride_(stride_for(size)), values_(round_up(size, 4) * stride_) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Rows<T> rows() { return {values_.data(), stride_}; }
  [[nodiscard]] Rows<const T> rows() const { return {values_.data(), stride_}; }
  T* operator[](std::size_t row) { return values_.data() + row * stride_; }
  const T* operator[](std::size_t row) const { return values_.data() + row * stride_; }

  /// Element (i, j), in either order.
  T& at(std::size_t i, std::size_t j) { return i < j ? (*this)[i][j] : (*this)[j][i]; }

  XLOGISTIC_OUT_OF_LINE void add(const Triangle& other, Simd simd) {
    for (std::size_t i = 0; i < size_; ++i)
      add_scaled(simd, (*this)[i] + i, 1, other[i] + i, size_ - i, (*this)[i] + i);
  }

  /// Makes an index independent of the others, with 1 on the diagonal.
  XLOGISTIC_OUT_OF_LINE void isolate(std::size_t index) {
    for (std::size_t j = 0; j < size_; ++j) at(index, j) = j == index ? 1 : 0;
  }

  XLOGISTIC_OUT_OF_LINE void mirror() {
    for (std::size_t band = 0; band < size_; band += line_width) {
      for (std::size_t j = band + 1; j < size_; ++j) {
        for (std::size_t i = band; i < std::min(band + line_width, j); ++i) (*this)[j][i] = (*this)[i][j];
      }
    }
  }

  /// Whole cache lines, and an odd number of them so that rows do not collide in the cache.
  static std::size_t stride_for(std::size_t size) {
    constexpr std::size_t per_line = line_width * sizeof(double) / sizeof(T);
    return ((size + per_line - 1) / per_line | 1U) * per_line;
  }

 private:
  std::size_t size_ = 0;
  std::size_t stride_ = 0;
  Array<T> values_;
};

using Symmetric = Triangle<double>;

/// The most parameters whose full curvature matrix is ever formed: 128 MB, and a second or two to factor.
inline constexpr std::size_t largest_matrix = 4000;

/// Adds up the threads' matrices, in a fixed order.
inline Symmetric total_of(std::vector<Symmetric> parts, Simd simd) {
  for (std::size_t part = 1; part < parts.size(); ++part) parts[0].add(parts[part], simd);
  return std::move(parts[0]);
}

}  // namespace xlogistic::detail
