#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "xlogistic/core/execution.hpp"
#include "xlogistic/matrix/row_stream.hpp"

namespace xlogistic::detail {

/// Subtracts a typical value from the columns of a stream that lie far off centre, such as a year. Such a column is
/// nearly the intercept, and a rate for each column cannot tell the two apart.
///
/// The stream's first rows choose the columns and their centres, once. A chosen column has a value in most of those
/// rows, so centring adds few values to a sparse row.
class Centring {
 public:
  /// Enough to find a median to a third of a standard deviation, and few enough that relearning them costs nothing.
  static constexpr std::size_t first_rows = 15;

  struct Entry {
    std::size_t column;
    double value;
  };

  /// From pairs of a column and a value, as append_to writes them.
  explicit Centring(std::span<const double> pairs) {
    for (std::size_t p = 0; p < pairs.size(); p += 2)
      entries_.push_back({static_cast<std::size_t>(pairs[p]), pairs[p + 1]});
  }

  void append_to(std::vector<double>& pairs) const {
    pairs.reserve(pairs.size() + 2 * entries_.size());
    for (const auto& [column, value] : entries_) pairs.insert(pairs.end(), {static_cast<double>(column), value});
  }

  /// Before choose(), the values of the first rows. After it, the centres, by ascending column.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  void note(const RowEntries& row) {
    for (std::size_t p = 0; p < row.count; ++p) entries_.push_back({row.columns[p], row.values[p]});
  }

  void choose() {
    std::vector<Entry> values = std::exchange(entries_, {});
    sort(values);
    double offsets = 0;
    for (auto first = values.begin(), last = first; first != values.end(); first = last) {
      while (last != values.end() && last->column == first->column) ++last;
      const std::span<const Entry> column(first, last);
      if (!is_off_centre(column)) continue;
      entries_.push_back(median(column));
      offsets += squared_offset(column);
    }
    if (offsets < least_offsets * static_cast<double>(values.size()) / first_rows) entries_.clear();
  }

  /// Subtracts the centres, from the row's zeros too. Values may become 0. The row keeps room for one more.
  void shift(RowEntries& row) {
    make_room(row, row.count + entries_.size() + 1);
    const std::size_t stored = row.count;
    const std::size_t* columns = row.columns.data();
    double* values = row.values.data();
    std::size_t p = 0;
    const auto find = [&](std::size_t column) XLOGISTIC_INLINED {
      if (p < stored && columns[p] == column) return true;
      while (p + line_width < stored && columns[p + line_width] <= column) p += line_width;
      while (p < stored && columns[p] < column) ++p;
      return p < stored && columns[p] == column;
    };
    bool is_in_order = false;
    for (const auto [column, centre] : entries_) {
      bool is_found = find(column);
      // The search assumes ascending columns, which only needs checking when it fails.
      if (!is_found && !std::exchange(is_in_order, true) && !std::is_sorted(columns, columns + stored)) {
        sort(row);
        p = 0;
        is_found = find(column);
      }
      if (is_found) {
        values[p++] -= centre;
      } else {
        row.append(-centre, column);
      }
    }
  }

 private:
  /// A column is off centre if this many of the first rows lie between 0 and twice its median. A normal column passes
  /// when its mean is more than about 1.3 standard deviations from 0.
  static constexpr std::ptrdiff_t fewest_near = 12;
  /// Centring repays its time if the columns' squared offsets add up to this share of the length of a row. Those of the
  /// few common words in a long text do not.
  static constexpr double least_offsets = 0.5;

  // These take the values of one column that are not 0, in ascending order.

  static Entry median(std::span<const Entry> column) { return column[column.size() / 2]; }

  static bool is_off_centre(std::span<const Entry> column) {
    // An indicator that begins with a run of ones would be further off centre afterwards.
    if (column.front().value == 1 && column.back().value == 1) return false;
    const double centre = median(column).value;
    const auto is_near = [centre](const Entry& entry) { return std::abs(entry.value - centre) < std::abs(centre); };
    return std::count_if(column.begin(), column.end(), is_near) >= fewest_near;
  }

  /// (median / standard deviation)², with the deviation from the quartiles, which a wild value does not move.
  static double squared_offset(std::span<const Entry> column) {
    const std::size_t quarter = column.size() / 4;
    const double spread = column[column.size() - 1 - quarter].value - column[quarter].value;
    constexpr double quartiles_apart = 1.349;  // in standard deviations of a normal column
    constexpr double smallest_spread = 1e-6;
    return std::pow(std::max(spread / std::abs(median(column).value), smallest_spread) / quartiles_apart, -2);
  }

  static void sort(std::vector<Entry>& entries) {
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
      return a.column != b.column ? a.column < b.column : a.value < b.value;
    });
  }

  static void make_room(RowEntries& row, std::size_t room) {
    if (row.values.size() >= room) return;
    RowEntries larger{Vector(2 * room), Array<std::size_t>(2 * room)};
    for (std::size_t p = 0; p < row.count; ++p) larger.append(row.values[p], row.columns[p]);
    row = std::move(larger);
  }

  XLOGISTIC_COLD static void sort(RowEntries& row) {
    std::vector<Entry> entries;
    for (std::size_t p = 0; p < row.count; ++p) entries.push_back({row.columns[p], row.values[p]});
    sort(entries);
    row.count = 0;
    for (const auto& [column, value] : entries) row.append(value, column);
  }

  std::vector<Entry> entries_;
};

}  // namespace xlogistic::detail
