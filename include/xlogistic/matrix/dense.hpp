#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/matrix/dense_kernels.hpp"
#include "xlogistic/matrix/dense_pass.hpp"
#include "xlogistic/matrix/dense_storage.hpp"
#include "xlogistic/matrix/dense_stream.hpp"
#include "xlogistic/matrix/gram_panel.hpp"
#include "xlogistic/matrix/matrix.hpp"

namespace xlogistic::detail {

/// Kernels read the user's memory when its layout suits them. Otherwise a few rows at a time are staged, which means
/// copied to a buffer of doubles.
template <Number Element>
class DenseMatrix final : public Matrix {
 public:
  DenseMatrix(DenseStorage<Element> storage, Execution execution, Vector shifts = {}, Vector scales = {})
      : Matrix(storage.rows, storage.columns, storage.rows * storage.columns, false, execution),
        x_(std::move(storage)),
        shifts_(std::move(shifts)),
        scales_(std::move(scales)) {}

  void run(const Pass& pass, Range range) const override {
    const bool by_columns = !pass.squared && has_plain_columns();
    DensePass work(pass, columns(), range.size(), by_columns, x_.scale, simd());
    Stage stage(*this);
    for (std::size_t first = range.begin; first < range.end; first += work.block_rows()) {
      const Range block{first, std::min(range.end, first + work.block_rows())};
      if (by_columns && block.size() % line_width == 0) {
        work.by_columns(Rows<const Element>{x_.at(first, 0), static_cast<std::size_t>(x_.column_stride)}, block);
      } else if (!pass.squared && has_plain_rows(block)) {
        work.by_rows(plain_rows(first), block);
      } else {
        const Rows<double> staged = stage.read(block);
        if (pass.squared) XLOGISTIC_AT_WIDTH(simd(), square_in_place<W>(staged.data, block.size() * staged.stride));
        work.by_staged_rows(staged, block, readahead(block, staged.stride));
      }
    }
    work.finish();
  }

  [[nodiscard]] std::vector<ColumnStatistics> statistics(Range range, const double* weights,
                                                         double scale) const override {
    Moments moments(columns());
    const std::size_t block_rows = rows_in(first_level_bytes, columns());
    Stage stage(*this);
    for (std::size_t first = range.begin; first < range.end; first += block_rows) {
      const Range block{first, std::min(range.end, first + block_rows)};
      const Rows<const double> x = stage.read_or_borrow(block);
      const double* block_weights = weights != nullptr ? weights + first : nullptr;
      const Readahead ahead = readahead(block, x.stride);
      XLOGISTIC_AT_WIDTH(simd(), add_block_moments<W>(x, block.size(), block_weights, scale, ahead, moments));
    }
    std::vector<ColumnStatistics> result(columns());
    for (std::size_t j = 0; j < columns(); ++j)
      result[j] = {moments.sum[j], moments.sum_of_squares[j], moments.lowest[j], moments.highest[j], range.size()};
    return result;
  }

  [[nodiscard]] Symmetric gram(const GramRequest& request) const override {
    if (!request.rough) return gram_in<double>(request);
    const Triangle<float> rough = gram_in<float>(request);
    Symmetric result(rough.size());
    for (std::size_t i = 0; i < rough.size(); ++i) std::copy(rough[i] + i, rough[i] + rough.size(), result[i] + i);
    return result;
  }

  void read_row(std::size_t row, Callback<std::size_t, double> visit) const override {
    for (std::size_t j = 0; j < columns(); ++j) visit(j, value(row, j));
  }

  void read_entries(std::size_t row, RowEntries& entries) const override {
    const auto column = [](std::size_t j) { return j; };
    // Copies, which the stores cannot alias.
    const auto element = [this, row, x = x_.at(row, 0), stride = x_.column_stride, scale = x_.scale,
                          plain = shifts_.empty()](std::size_t j) {
      return plain ? scale * static_cast<double>(x[static_cast<std::ptrdiff_t>(j) * stride]) : value(row, j);
    };
    entries.take(columns(), element, column);
  }

  [[nodiscard]] Layout stream_layout(std::size_t outputs) const override {
    return {1, round_up(columns()), outputs * round_up(columns())};
  }

  void run(const RowStream& stream) const override {
    if (x_.column_stride == 1 && shifts_.empty()) {
      stream_rows(simd(), stream, x_.data, x_.row_stride, columns(), x_.scale);
      return;
    }
    // Rows that are not contiguous are staged a few at a time.
    Stage stage(*this);
    const std::vector<std::size_t> in_order = all_indices(rows_in(second_level_bytes, columns()));
    for (std::size_t first = 0; first < stream.order.size(); first += in_order.size()) {
      const std::size_t count = std::min(in_order.size(), stream.order.size() - first);
      const Rows<const double> x = stage.read(stream.order.subspan(first, count), nullptr, columns());
      const auto turn = [&](std::size_t n) { stream.turn(first + n); };
      const auto lone_turn = [&](std::size_t n, double value) { return stream.lone_turn(first + n, value); };
      const RowStream part{
          Indices(in_order).first(count), stream.outputs, stream.coefficients, stream.values, turn, lone_turn};
      stream_rows(simd(), part, x.data, static_cast<std::ptrdiff_t>(x.stride), columns(), 1);
    }
  }

  [[nodiscard]] std::unique_ptr<Matrix> select(Indices chosen_rows, Indices chosen) const override {
    if constexpr (sizeof(Element) < sizeof(double)) {
      // A copy of bytes as doubles would soon outweigh X.
      if (shifts_.empty())
        return std::make_unique<DenseMatrix>(x_.select(execution(), chosen_rows, chosen), execution());
    }
    auto copy = std::make_shared<Vector>(chosen_rows.size() * chosen.size());
    const Rows<double> out{copy->data(), chosen.size()};
    run_shares(chosen_rows.size(), parts_for(execution(), copy->size()), [&](std::size_t /*part*/, Range range) {
      read(chosen_rows.subspan(range.begin, range.size()), subset(chosen), chosen.size(), out.from(range.begin, 0));
    });
    const auto stride = static_cast<std::ptrdiff_t>(chosen.size());
    return std::make_unique<DenseMatrix<double>>(
        DenseStorage<double>{out.data, chosen_rows.size(), chosen.size(), stride, 1, 1, copy}, execution());
  }

  [[nodiscard]] std::unique_ptr<Matrix> shifted(const Vector& shifts, const Vector& scales) const override {
    return std::make_unique<DenseMatrix>(x_, execution(), shifts, scales);
  }

 private:
  /// Blocks of these sizes leave room in the first-level and second-level caches for the sums or coefficients.
  static constexpr std::size_t first_level_bytes = 24'000;
  static constexpr std::size_t second_level_bytes = 400'000;
  /// With fewer columns a Gram matrix waits for memory, so that prefetching X helps.
  static constexpr std::size_t narrow_gram = 200;

  /// A buffer of rows as doubles, allocated at first use.
  class Stage {
   public:
    explicit Stage(const DenseMatrix& matrix) : matrix_(matrix) {}

    XLOGISTIC_OUT_OF_LINE Rows<double> read(Indices chosen_rows, const std::size_t* chosen, std::size_t count) {
      const std::size_t stride = round_up(count);
      if (buffer_.size() < chosen_rows.size() * stride) buffer_ = Vector(chosen_rows.size() * stride);
      matrix_.read(chosen_rows, chosen, count, {buffer_.data(), stride});
      return {buffer_.data(), stride};
    }

    XLOGISTIC_OUT_OF_LINE Rows<double> read(Range block) {
      rows_.resize(block.size());
      for (std::size_t i = 0; i < block.size(); ++i) rows_[i] = block.begin + i;
      return read(rows_, nullptr, matrix_.columns());
    }

    Rows<const double> read_or_borrow(Range block) {
      if constexpr (std::same_as<Element, double>) {
        if (matrix_.x_.scale == 1 && matrix_.has_plain_rows(block)) return matrix_.plain_rows(block.begin);
      }
      return read(block);
    }

   private:
    const DenseMatrix& matrix_;
    Vector buffer_;
    std::vector<std::size_t> rows_;
  };

  [[nodiscard]] Simd simd() const { return execution().simd; }

  [[nodiscard]] double value(std::size_t i, std::size_t j) const {
    const double raw = x_.scale * static_cast<double>(*x_.at(i, j));
    return shifts_.empty() ? raw : (raw - shifts_[j]) * scales_[j];
  }

  /// Kernels read whole vectors. What follows a row's end must then be X's own values, to which they give weight 0.
  [[nodiscard]] bool has_plain_rows(Range block) const {
    if (x_.column_stride != 1 || x_.row_stride < static_cast<std::ptrdiff_t>(columns()) || !shifts_.empty())
      return false;
    const std::size_t overrun = round_up(columns()) - columns();
    return overrun == 0 ||
           (static_cast<std::size_t>(x_.row_stride) == columns() && block.end * columns() + overrun <= stored());
  }

  [[nodiscard]] bool has_plain_columns() const {
    return x_.row_stride == 1 && x_.column_stride > 1 && static_cast<std::size_t>(x_.column_stride) >= rows() &&
           shifts_.empty();
  }

  [[nodiscard]] Rows<const Element> plain_rows(std::size_t first) const {
    return {x_.at(first, 0), static_cast<std::size_t>(x_.row_stride)};
  }

  /// For a kernel that prefetches once for each cache line of a block of doubles.
  [[nodiscard]] Readahead readahead(Range block, std::size_t stride) const {
    if (x_.column_stride != 1 || x_.row_stride <= 0) return Readahead(x_.data);
    return {x_.at(block.begin, 0), block.size() * static_cast<std::size_t>(x_.row_stride) * sizeof(Element),
            columns() * sizeof(Element) * line_width / round_up(std::max<std::size_t>(stride, 1))};
  }

  [[nodiscard]] const std::size_t* subset(Indices chosen) const {
    return chosen.size() == columns() ? nullptr : chosen.data();
  }

  /// DenseStorage::read, with the shifts.
  void read(Indices chosen_rows, const std::size_t* chosen, std::size_t count, Rows<double> out) const {
    x_.read(simd(), chosen_rows, chosen, count, out);
    if (shifts_.empty()) return;
    for (std::size_t r = 0; r < chosen_rows.size(); ++r) {
      for (std::size_t c = 0; c < count; ++c) {
        const std::size_t j = chosen != nullptr ? chosen[c] : c;
        out[r][c] = (out[r][c] - shifts_[j]) * scales_[j];
      }
    }
  }

  template <std::floating_point T>
  [[nodiscard]] Triangle<T> gram_in(const GramRequest& request) const {
    GramPanel<T> panel(request.columns.size(), request.rows.size(), simd());
    Stage stage(*this);
    for (std::size_t first = 0; first < request.rows.size(); first += panel.capacity) {
      const Indices some = request.rows.subspan(first, std::min(panel.capacity, request.rows.size() - first));
      const bool is_block = subset(request.columns) == nullptr && is_run(some);
      const Rows<const double> x = is_block ? stage.read_or_borrow({some.front(), some.back() + 1})
                                            : stage.read(some, subset(request.columns), request.columns.size());
      const bool is_borrowed = static_cast<const void*>(x.data) == x_.at(some.front(), 0);
      panel.add(x, some.size(), request.weights + first, request.centres,
                is_borrowed && request.columns.size() < narrow_gram);
    }
    return std::move(panel.sum());
  }

  DenseStorage<Element> x_;
  Vector shifts_;
  Vector scales_;
};

}  // namespace xlogistic::detail
