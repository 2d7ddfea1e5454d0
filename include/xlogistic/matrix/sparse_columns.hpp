#pragma once

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "xlogistic/matrix/csc.hpp"
#include "xlogistic/matrix/make_matrix.hpp"

namespace xlogistic::detail {

/// Compressed sparse columns whose row indices ascend. Passes, statistics, Gram matrices and selections read the
/// user's arrays. Whatever needs many single rows gets them from a copy by rows, which is made when first needed.
template <Number Value, std::integral Index>
class SparseColumns final : public Matrix {
 public:
  SparseColumns(const CscView<Value, Index>& x, Execution execution, Owner owner)
      : Matrix(x.rows(), x.columns(), x.transpose().values().size(), true, execution),
        transpose_(x.transpose()),
        owner_(std::move(owner)) {}

  /// Works on a band of rows at a time, in a table that keeps each row's outputs side by side.
  void run(const Pass& pass, Range range) const override {
    const std::size_t width = pass.outputs == 1 ? 1 : round_up(pass.outputs, lanes(execution().simd));
    const std::size_t height = std::min(range.size(), band_rows(cached_values / width));
    Vector table(height * width);
    for (std::size_t first = range.begin; first < range.end; first += height) {
      const Band band{{first, std::min(range.end, first + height)}, {table.data(), width}};
      table.set_to_zero();
      if (pass.coefficients != nullptr)
        width == 1 ? score<1>(pass, band) : XLOGISTIC_AT_WIDTH(execution().simd, score<W>(pass, band));
      visit_blocks(pass, band);
      if (pass.sums != nullptr)
        width == 1 ? sum<1>(pass, band) : XLOGISTIC_AT_WIDTH(execution().simd, sum<W>(pass, band));
    }
  }

  [[nodiscard]] std::vector<ColumnStatistics> statistics(Range range, const double* weights,
                                                         double scale) const override {
    std::size_t counted_rows = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) counted_rows += weights == nullptr || weights[i] != 0 ? 1 : 0;
    std::vector<ColumnStatistics> result(columns());
    for (std::size_t j = 0; j < columns(); ++j) {
      const Column x = column(j, range);
      for (std::size_t p = 0; p < x.count; ++p) {
        const double weight = weights != nullptr ? weights[x.index(p)] : 1;
        if (weight != 0) result[j].add_stored(x.value(p), scale * weight);
      }
      result[j].add_zeros_up_to(counted_rows);
    }
    return result;
  }

  /// Copies a band of the rows at a time.
  [[nodiscard]] Symmetric gram(const GramRequest& request) const override {
    // Each band's sum is added to the total, so a band has at least as many values as that sum.
    const std::size_t size = request.columns.size() + 1;
    const std::size_t height = band_rows(std::max(cached_values, size * size) * rows() / (stored() + 1));
    const std::vector<std::size_t> all = all_indices(request.columns.size());
    Symmetric total(size);
    for (std::size_t first = 0; first < request.rows.size(); first += height) {
      const Indices some = request.rows.subspan(first, std::min(height, request.rows.size() - first));
      const std::vector<std::size_t> in_order = all_indices(some.size());
      total.add(select(some, request.columns)->gram({in_order, request.weights + first, all, request.centres}),
                execution().simd);
    }
    return total;
  }

  /// Searches every column, until the searches have cost as much as the copy by rows would.
  void read_row(std::size_t i, Callback<std::size_t, double> visit) const override {
    if (searches_.fetch_add(columns(), std::memory_order_relaxed) > stored()) return by_rows().read_row(i, visit);
    for (std::size_t j = 0; j < columns(); ++j) {
      if (const Column x = column(j, {i, i + 1}); x.count > 0) visit(j, x.value(0));
    }
  }

  [[nodiscard]] std::vector<std::size_t> used_columns() const override {
    std::vector<std::size_t> used = all_indices(columns());
    std::erase_if(used, [this](std::size_t j) { return transpose_.start(j) == transpose_.start(j + 1); });
    return used;
  }

  [[nodiscard]] std::unique_ptr<Matrix> select(Indices chosen_rows, Indices chosen) const override {
    Range span;
    if (!chosen_rows.empty()) span = {std::ranges::min(chosen_rows), std::ranges::max(chosen_rows) + 1};
    // A row may be chosen more than once, so its places in the copy form a chain. They count from 1, and 0 ends it.
    Array<std::size_t> last_place(span.size());
    Array<std::size_t> earlier_place(chosen_rows.size());
    for (std::size_t r = 0; r < chosen_rows.size(); ++r)
      earlier_place[r] = std::exchange(last_place[chosen_rows[r] - span.begin], r + 1);
    const auto for_each_value = [&](const auto& visit) {
      for (std::size_t c = 0; c < chosen.size(); ++c) {
        const Column x = column(chosen[c], span);
        for (std::size_t p = 0; p < x.count; ++p) {
          for (std::size_t at = last_place[x.index(p) - span.begin]; at != 0; at = earlier_place[at - 1])
            visit(at - 1, c, x.values[p]);
        }
      }
    };
    return sparse_matrix(sorted_into_rows<Value, WideIndex<Index>>(chosen_rows.size(), chosen.size(), for_each_value),
                         execution());
  }

  [[nodiscard]] std::unique_ptr<Matrix> shifted(const Vector& shifts, const Vector& scales) const override {
    return copy_by_rows()->shifted(shifts, scales);
  }

  [[nodiscard]] bool reads_rows_quickly() const override { return false; }

  [[nodiscard]] const Matrix& by_rows() const override {
    std::call_once(copied_, [this] { copy_ = copy_by_rows(); });
    return *copy_;
  }

  void survey(Range range, const double* weights, double* squares, std::uint32_t* counts) const override {
    by_rows().survey(range, weights, squares, counts);
  }
  void read_entries(std::size_t i, RowEntries& entries) const override { by_rows().read_entries(i, entries); }
  [[nodiscard]] Layout stream_layout(std::size_t outputs) const override { return by_rows().stream_layout(outputs); }
  void run(const RowStream& stream) const override { by_rows().run(stream); }
  [[nodiscard]] std::unique_ptr<Matrix> combined(const Array<std::uint32_t>& places, const Vector& factors,
                                                 std::size_t kept, std::size_t width) const override {
    return by_rows().combined(places, factors, kept, width);
  }

 private:
  using Column = StoredValues<Value, Index>;

  struct Band {
    Range rows;
    /// table[i - rows.begin][k] belongs to row i and output k.
    Rows<double> table;
  };

  /// This many doubles, 256 kB, stay in the second-level cache while a band's columns are read.
  static constexpr std::size_t cached_values = 32'768;
  /// Finding a band in a column takes two binary searches, which about this many values repay.
  static constexpr std::size_t values_per_search = 64;

  /// At least `wanted` rows, and more if the columns are short.
  [[nodiscard]] std::size_t band_rows(std::size_t wanted) const {
    return round_up(std::max(wanted, values_per_search * columns() * rows() / (stored() + 1)) + 1);
  }

  /// The values of column j in a range of rows.
  [[nodiscard]] Column column(std::size_t j, Range range) const {
    const Index* indices = transpose_.indices().data();
    const Index* begin = indices + transpose_.start(j);
    const Index* end = indices + transpose_.start(j + 1);
    const auto is_before = [](Index i, std::size_t row) { return static_cast<std::size_t>(i) < row; };
    if (range.begin > 0) begin = std::lower_bound(begin, end, range.begin, is_before);
    if (range.end < rows()) end = std::lower_bound(begin, end, range.end, is_before);
    return {transpose_.values().data() + (begin - indices), begin, static_cast<std::size_t>(end - begin)};
  }

  [[nodiscard]] std::unique_ptr<Matrix> copy_by_rows() const {
    return select(all_indices(rows()), all_indices(columns()));
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL static Pack<W> value_in(const Pass& pass, const Column& x, std::size_t p) {
    return Pack<W>::all(pass.squared ? x.value(p) * x.value(p) : x.value(p));
  }

  template <std::size_t W>
  XLOGISTIC_KERNEL void score(const Pass pass, const Band band) const {
    for (std::size_t j = 0; j < columns(); ++j) {
      const Column x = column(j, band.rows);
      for (std::size_t k = 0; k < pass.outputs; k += W) {
        const auto w = Pack<W>::load(pass.coefficients + j * pass.outputs + k);
        for (std::size_t p = 0; p < x.count; ++p) {
          double* scores = band.table[x.index(p) - band.rows.begin] + k;
          multiply_add(value_in<W>(pass, x, p), w, Pack<W>::load(scores)).store(scores);
        }
      }
    }
  }

  /// The table is padded with zeros, which leave the sums of the next column as they are.
  template <std::size_t W>
  XLOGISTIC_KERNEL void sum(const Pass pass, const Band band) const {
    for (std::size_t j = 0; j < columns(); ++j) {
      const Column x = column(j, band.rows);
      for (std::size_t k = 0; k < pass.outputs; k += W) {
        double* sums = pass.sums + j * pass.outputs + k;
        auto total = Pack<W>::load(sums);
        for (std::size_t p = 0; p < x.count; ++p)
          total += value_in<W>(pass, x, p) * Pack<W>::load(band.table[x.index(p) - band.rows.begin] + k);
        total.store(sums);
      }
    }
  }

  /// A visitor takes a block with each output's rows side by side, which is the transpose of the table.
  static void visit_blocks(const Pass& pass, const Band& band) {
    constexpr std::size_t block_rows = sparse_block_rows;
    Vector memory(pass.outputs * block_rows);
    for (std::size_t done = 0; done < band.rows.size(); done += block_rows) {
      const Block block{
          band.rows.begin + done, std::min(block_rows, band.rows.size() - done), {memory.data(), block_rows}};
      if (block.count < block_rows) memory.set_to_zero();
      for (std::size_t k = 0; k < pass.outputs; ++k) {
        for (std::size_t r = 0; r < block.count; ++r) block.values[k][r] = band.table[done + r][k];
      }
      pass.visit(block);
      for (std::size_t k = 0; k < band.table.stride; ++k) {
        for (std::size_t r = 0; r < block.count; ++r)
          band.table[done + r][k] = k < pass.outputs ? block.values[k][r] : 0;
      }
    }
  }

  CsrView<Value, Index> transpose_;
  Owner owner_;
  mutable std::atomic<std::size_t> searches_ = 0;
  mutable std::once_flag copied_;
  mutable std::unique_ptr<Matrix> copy_;
};

template <Number Value, std::integral Index>
std::unique_ptr<Matrix> sparse_columns(const CscView<Value, Index>& x, Execution execution, Owner owner) {
  return std::make_unique<SparseColumns<Value, Index>>(x, execution, std::move(owner));
}

// Eigen's default sparse matrix is part of the compiled engine.
#define XLOGISTIC_USUAL_COLUMNS(prefix) \
  prefix template std::unique_ptr<Matrix> sparse_columns(const CscView<double>&, Execution, Owner)

#ifndef XLOGISTIC_WITH_ENGINE
XLOGISTIC_USUAL_COLUMNS(extern);
#elif defined(XLOGISTIC_IMPLEMENTATION)
XLOGISTIC_USUAL_COLUMNS();
#endif

}  // namespace xlogistic::detail
