#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "xlogistic/core/error.hpp"

namespace xlogistic {
namespace detail {

/// What messages call the lines that the offsets delimit, and what they call the places along a line.
struct Orientation {
  const char* line;
  const char* place;
};
inline constexpr Orientation row_words{"row", "column"};
inline constexpr Orientation column_words{"column", "row"};

/// The index type of a copy, which may have more values or columns than a narrow type can count.
template <std::integral Index>
using WideIndex = std::conditional_t<sizeof(Index) < sizeof(int), int, Index>;

}  // namespace detail

/// Compressed sparse rows, borrowed: row i holds values[p] in column indices[p] for offsets[i] ≤ p < offsets[i + 1].
/// Indices may be in any order within a row, but may not repeat. The constructor checks the offsets, and every call
/// that takes the view checks the indices.
template <Number Value, std::integral Index = int>
class CsrView {
 public:
  using value_type = Value;
  using index_type = Index;

  CsrView(std::size_t rows, std::size_t columns, std::span<const Value> values, std::span<const Index> indices,
          std::span<const Index> offsets, detail::Orientation words = detail::row_words)
      : rows_(rows), columns_(columns), values_(values), indices_(indices), offsets_(offsets), words_(words) {
    using detail::fail;
    if (values.size() != indices.size())
      fail("sparse X has ", values.size(), " values but ", indices.size(), " indices");
    if (offsets.empty() || offsets.size() - 1 != rows) {
      fail("sparse X has ", rows, " ", words.line, "s, so it needs ", rows + 1, " offsets, but has ", offsets.size());
    }
    if (offsets.front() != 0) fail("the offsets of sparse X must start at 0, but start at ", +offsets.front());
    for (std::size_t i = 0; i < rows; ++i) {
      if (offsets[i + 1] < offsets[i]) fail("the offsets of sparse X decrease at ", words.line, " ", i);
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

  /// Throws unless the rows in [first, last) have distinct indices within the columns. Returns whether they ascend.
  bool check_indices(std::size_t first, std::size_t last) const {
    bool all_ascend = true;
    std::vector<std::size_t> scratch;
    for (std::size_t i = first; i < last; ++i) {
      if (ascends_within_columns(i)) continue;
      all_ascend = false;
      for (std::size_t p = start(i); p < start(i + 1); ++p) {
        if (column(p) >= columns_) {
          detail::fail("sparse X has index ", +indices_[p], " in ", words_.line, " ", i, ", outside its ", columns_,
                       " ", words_.place, "s");
        }
      }
      const std::size_t repeat = is_mostly_empty() ? repeat_by_sorting(i, scratch) : repeat_by_marking(i, scratch);
      if (repeat != columns_) detail::fail("sparse X repeats index ", repeat, " in ", words_.line, " ", i);
    }
    return all_ascend;
  }

  /// Whether there are so few values, as in a few rows of a very wide matrix, that work for each column would dominate.
  [[nodiscard]] bool is_mostly_empty() const {
    constexpr std::size_t columns_per_value = 16;
    return values_.size() < columns_ / columns_per_value;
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
  detail::Orientation words_;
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

  /// A copy of compressed sparse columns, given as for a CscView.
  static CsrMatrix from_csc(std::size_t rows, std::size_t columns, std::span<const Value> values,
                            std::span<const Index> indices, std::span<const Index> offsets);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] CsrView<Value, Index> view() const { return {rows_, columns_, values_, indices_, offsets_}; }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::vector<Value> values_;
  std::vector<Index> indices_;
  std::vector<Index> offsets_;
};

namespace detail {

/// A counting sort into rows. for_each_value(visit) calls visit(row, column, value) for each value, and runs twice.
template <Number Value, std::integral Index, std::invocable<void (*)(std::size_t, std::size_t, Value)> ForEachValue>
CsrMatrix<Value, Index> sorted_into_rows(std::size_t rows, std::size_t columns, const ForEachValue& for_each_value) {
  std::vector<std::size_t> next(rows + 1);
  for_each_value([&](std::size_t i, std::size_t /*column*/, Value /*value*/) { ++next[i + 1]; });
  std::vector<Index> offsets(rows + 1);
  for (std::size_t i = 1; i <= rows; ++i) offsets[i] = static_cast<Index>(next[i] += next[i - 1]);
  if (std::max(columns, next[rows]) > static_cast<std::size_t>(std::numeric_limits<Index>::max()))
    fail("sparse X has ", columns, " columns and ", next[rows], " values, more than its index type can count");
  std::vector<Value> values(next[rows]);
  std::vector<Index> indices(next[rows]);
  for_each_value([&](std::size_t i, std::size_t j, Value value) {
    values[next[i]] = value;
    indices[next[i]++] = static_cast<Index>(j);
  });
  return {rows, columns, std::move(values), std::move(indices), std::move(offsets)};
}

template <std::integral NewIndex, Number Value, std::integral Index>
CsrMatrix<Value, NewIndex> transposed(const CsrView<Value, Index>& x) {
  return sorted_into_rows<Value, NewIndex>(x.columns(), x.rows(), [&](const auto& visit) {
    for (std::size_t i = 0; i < x.rows(); ++i) {
      for (std::size_t p = x.start(i); p < x.start(i + 1); ++p) visit(x.column(p), i, x.values()[p]);
    }
  });
}

}  // namespace detail

template <Number Value, std::integral Index>
CsrMatrix<Value, Index> CsrMatrix<Value, Index>::from_csc(std::size_t rows, std::size_t columns,
                                                          std::span<const Value> values, std::span<const Index> indices,
                                                          std::span<const Index> offsets) {
  const CsrView<Value, Index> transpose(columns, rows, values, indices, offsets, detail::column_words);
  transpose.check_indices(0, columns);
  return detail::transposed<Index>(transpose);
}

}  // namespace xlogistic
