#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/core/error.hpp"

namespace xlogistic {

/// Compressed sparse rows, borrowed: row i holds values[p] in column indices[p] for offsets[i] ≤ p < offsets[i + 1].
/// Indices may be in any order within a row, but may not repeat. The constructor checks the offsets, and every call
/// that takes the view checks the indices.
template <Number Value, std::integral Index = int>
class CsrView {
 public:
  using value_type = Value;
  using index_type = Index;

  CsrView(std::size_t rows, std::size_t columns, std::span<const Value> values, std::span<const Index> indices,
          std::span<const Index> offsets)
      : rows_(rows), columns_(columns), values_(values), indices_(indices), offsets_(offsets) {
    using detail::fail;
    if (values.size() != indices.size())
      fail("sparse X has ", values.size(), " values but ", indices.size(), " indices");
    if (offsets.empty() || offsets.size() - 1 != rows) {
      fail("sparse X has ", rows, " rows, so it needs ", rows + 1, " offsets, but has ", offsets.size());
    }
    if (offsets.front() != 0) fail("the offsets of sparse X must start at 0, but start at ", +offsets.front());
    for (std::size_t i = 0; i < rows; ++i) {
      if (offsets[i + 1] < offsets[i]) fail("the offsets of sparse X decrease at row ", i);
    }
    if (static_cast<std::size_t>(offsets.back()) != values.size()) {
      fail("the offsets of sparse X end at ", +offsets.back(), ", but it has ", values.size(), " values");
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::span<const Value> values() const { return values_; }
  [[nodiscard]] std::span<const Index> indices() const { return indices_; }
  [[nodiscard]] std::span<const Index> offsets() const { return offsets_; }

  /// Where row i starts in values() and indices(); i may equal rows().
  [[nodiscard]] std::size_t start(std::size_t i) const { return static_cast<std::size_t>(offsets_[i]); }
  [[nodiscard]] std::size_t column(std::size_t position) const { return static_cast<std::size_t>(indices_[position]); }

  /// Throws unless the rows in [first, last) have distinct indices within the columns.
  void check_indices(std::size_t first, std::size_t last) const {
    std::vector<std::size_t> scratch;
    for (std::size_t i = first; i < last; ++i) {
      if (ascends_within_columns(i)) continue;
      for (std::size_t p = start(i); p < start(i + 1); ++p) {
        if (column(p) >= columns_) {
          detail::fail("sparse X has index ", +indices_[p], " in row ", i, ", outside its ", columns_, " columns");
        }
      }
      // A few rows of a very wide matrix do not repay a mark for each column.
      const std::size_t repeat =
          values_.size() < columns_ / 16 ? repeat_by_sorting(i, scratch) : repeat_by_marking(i, scratch);
      if (repeat != columns_) detail::fail("sparse X repeats index ", repeat, " in row ", i);
    }
  }

 private:
  // These return an index that row i repeats, or columns().

  std::size_t repeat_by_marking(std::size_t i, std::vector<std::size_t>& seen_in) const {
    seen_in.resize(columns_, rows_);
    for (std::size_t p = start(i); p < start(i + 1); ++p) {
      if (std::exchange(seen_in[column(p)], i) == i) return column(p);
    }
    return columns_;
  }

  std::size_t repeat_by_sorting(std::size_t i, std::vector<std::size_t>& sorted) const {
    sorted.resize(start(i + 1) - start(i));
    for (std::size_t p = 0; p < sorted.size(); ++p) sorted[p] = column(start(i) + p);
    std::sort(sorted.begin(), sorted.end());
    const auto found = std::adjacent_find(sorted.begin(), sorted.end());
    return found != sorted.end() ? *found : columns_;
  }

  [[nodiscard]] bool ascends_within_columns(std::size_t i) const {
    const Index* row = indices_.data() + start(i);
    const std::size_t count = start(i + 1) - start(i);
    if (count == 0) return true;
    unsigned descents = 0;
    std::size_t p = 1;
    // A fixed count with no early exit is what -O2 vectorises.
    for (; p + 8 <= count; p += 8) {
      for (std::size_t q = 0; q < 8; ++q) descents |= row[p + q] <= row[p + q - 1] ? 1U : 0U;
    }
    for (; p < count; ++p) descents |= row[p] <= row[p - 1] ? 1U : 0U;
    return descents == 0 && column(start(i)) < columns_ && column(start(i + 1) - 1) < columns_;
  }

  std::size_t rows_;
  std::size_t columns_;
  std::span<const Value> values_;
  std::span<const Index> indices_;
  std::span<const Index> offsets_;
};

/// Compressed sparse rows that own their arrays. Accepted wherever a CsrView is.
template <Number Value, std::integral Index = int>
class CsrMatrix {
 public:
  using value_type = Value;
  using index_type = Index;

  CsrMatrix(std::size_t rows, std::size_t columns, std::vector<Value> values, std::vector<Index> indices,
            std::vector<Index> offsets)
      : rows_(rows),
        columns_(columns),
        values_(std::move(values)),
        indices_(std::move(indices)),
        offsets_(std::move(offsets)) {
    static_cast<void>(view());
  }

  /// From compressed sparse columns: column j holds values[p] in row indices[p] for offsets[j] ≤ p < offsets[j + 1].
  static CsrMatrix from_csc(std::size_t rows, std::size_t columns, std::span<const Value> values,
                            std::span<const Index> indices, std::span<const Index> offsets) {
    if (columns > static_cast<std::size_t>(std::numeric_limits<Index>::max())) {
      detail::fail("sparse X has ", columns, " columns, more than its index type can count");
    }
    try {
      const CsrView<Value, Index> transpose(columns, rows, values, indices, offsets);
      transpose.check_indices(0, columns);
      return transposed(transpose);
    } catch (const Error& error) {
      detail::fail("in the transpose that the CSC arrays describe, ", error.what());
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] CsrView<Value, Index> view() const { return {rows_, columns_, values_, indices_, offsets_}; }

 private:
  static CsrMatrix transposed(const CsrView<Value, Index>& x) {
    std::vector<Index> offsets(x.columns() + 1);
    for (std::size_t p = 0; p < x.values().size(); ++p) ++offsets[x.column(p) + 1];
    for (std::size_t j = 0; j < x.columns(); ++j) offsets[j + 1] = static_cast<Index>(offsets[j + 1] + offsets[j]);
    std::vector<Index> next = offsets;
    std::vector<Value> values(x.values().size());
    std::vector<Index> indices(values.size());
    for (std::size_t i = 0; i < x.rows(); ++i) {
      for (std::size_t p = x.start(i); p < x.start(i + 1); ++p) {
        const auto target = static_cast<std::size_t>(next[x.column(p)]++);
        values[target] = x.values()[p];
        indices[target] = static_cast<Index>(i);
      }
    }
    return {x.columns(), x.rows(), std::move(values), std::move(indices), std::move(offsets)};
  }

  std::size_t rows_;
  std::size_t columns_;
  std::vector<Value> values_;
  std::vector<Index> indices_;
  std::vector<Index> offsets_;
};

}  // namespace xlogistic
