#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <variant>

#include "xlogistic/core/xtensor.hpp"
#include "xlogistic/matrix/csr.hpp"

namespace xlogistic {
namespace detail {

/// Borrowed values: element (i, j) is at i·row_stride + j·column_stride.
template <Number T>
struct Grid {
  const T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_stride = columns;
  std::size_t column_stride = 1;

  T operator()(std::size_t i, std::size_t j) const { return data[i * row_stride + j * column_stride]; }

  [[nodiscard]] Grid part(std::size_t row, std::size_t height, std::size_t column, std::size_t width) const {
    const std::size_t start = height == 0 || width == 0 ? 0 : row * row_stride + column * column_stride;
    return {data + start, height, width, row_stride, column_stride};
  }

  [[nodiscard]] auto adaptor() const {
    // xtensor gives a dimension of length 1 the stride 0.
    const auto stride = [](std::size_t length, std::size_t step) {
      return static_cast<std::ptrdiff_t>(length == 1 ? 0 : step);
    };
    return xt::adapt(static_cast<const T*>(data), rows * columns, xt::no_ownership(), std::array{rows, columns},
                     std::array{stride(rows, row_stride), stride(columns, column_stride)});
  }
};

}  // namespace detail

/// The features of a file, in the storage that suits it. Pass it wherever X goes. Copies share the values.
class DataMatrix {
 public:
  using Storages = std::variant<detail::Grid<double>, detail::Grid<float>, detail::Grid<std::uint8_t>, CsrView<double>>;

  DataMatrix() = default;
  /// `owner` keeps what `storage` borrows alive.
  DataMatrix(Storages storage, std::shared_ptr<const void> owner) : storage_(storage), owner_(std::move(owner)) {}

  [[nodiscard]] std::size_t rows() const { return shape()[0]; }
  [[nodiscard]] std::size_t columns() const { return shape()[1]; }
  [[nodiscard]] bool is_sparse() const { return std::holds_alternative<CsrView<double>>(storage_); }

  /// How many missing cells were filled in. Standard errors would take them for observations.
  [[nodiscard]] std::size_t imputed_cells() const { return imputed_cells_; }
  void set_imputed_cells(std::size_t count) { imputed_cells_ = count; }

  /// One value, from any storage. For looking, not for loops.
  double operator()(std::size_t row, std::size_t column) const {
    if (row >= rows() || column >= columns()) detail::fail("X has no row ", row, ", column ", column);
    return std::visit([&](const auto& stored) { return element(stored, row, column); }, storage_);
  }

  /// An xtensor adaptor that borrows from this matrix. Text gives double; npy and IDX may also give float or uint8_t.
  template <Number Element = double>
  [[nodiscard]] auto dense() const {
    const auto* const grid = std::get_if<detail::Grid<Element>>(&storage_);
    if (grid == nullptr) detail::fail(is_sparse() ? "X is sparse" : "X has elements of another type");
    return grid->adaptor();
  }

  [[nodiscard]] const CsrView<double>& sparse() const {
    if (!is_sparse()) detail::fail("X is dense");
    return std::get<CsrView<double>>(storage_);
  }

  /// Calls `function` with the xtensor adaptor or the CsrView.
  template <std::invocable<const CsrView<double>&> Function>
  auto visit(const Function& function) const {
    return std::visit([&](const auto& stored) { return function(viewed(stored)); }, storage_);
  }

 private:
  template <Number T>
  static auto viewed(const detail::Grid<T>& grid) {
    return grid.adaptor();
  }
  static const CsrView<double>& viewed(const CsrView<double>& x) { return x; }

  template <Number T>
  static double element(const detail::Grid<T>& grid, std::size_t row, std::size_t column) {
    return static_cast<double>(grid(row, column));
  }
  static double element(const CsrView<double>& x, std::size_t row, std::size_t column) {
    for (std::size_t p = x.start(row); p < x.start(row + 1); ++p) {
      if (x.column(p) == column) return x.values()[p];
    }
    return 0;
  }

  template <Number T>
  static std::array<std::size_t, 2> shape(const detail::Grid<T>& grid) {
    return {grid.rows, grid.columns};
  }
  static std::array<std::size_t, 2> shape(const CsrView<double>& x) { return {x.rows(), x.columns()}; }
  [[nodiscard]] std::array<std::size_t, 2> shape() const {
    return std::visit([](const auto& stored) { return shape(stored); }, storage_);
  }

  Storages storage_;
  std::shared_ptr<const void> owner_;
  std::size_t imputed_cells_ = 0;
};

}  // namespace xlogistic
