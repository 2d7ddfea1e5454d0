#pragma once

// What a reader made of each column of a table, so that a user can see a misreading at a glance.

#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "xlogistic/io/cells/text.hpp"

namespace xlogistic {

enum class ColumnUse { feature, label, weights, offset, cluster, left_out };

/// A text, and how many cells have it.
struct CellCount {
  std::string text{};
  std::size_t cells = 0;

  auto members() { return std::tie(text, cells); }
  bool operator==(const CellCount&) const = default;
};

/// Counts and ranges are over all rows, the dropped ones too. A column that is left out has only its name.
struct ColumnReport {
  /// How many levels are listed.
  static constexpr std::size_t most_levels = 8;

  std::string name{};
  ColumnUse use = ColumnUse::left_out;
  /// The number of levels, labels or clusters. It is 0 for a column of numbers.
  std::size_t level_count = 0;
  /// The first levels or labels, in the model's order.
  std::vector<CellCount> levels{};
  double lowest = 0;
  double highest = 0;
  std::size_t missing = 0;
  std::vector<CellCount> missing_spellings{};
  /// Numbers such as -999 that lie far from the others, and may stand for missing cells. They were read as numbers.
  std::vector<CellCount> sentinels{};
};

namespace detail {

/// "'a' (20), 'b' (3) and 7 more"
inline std::string shown(const std::vector<CellCount>& counts, std::size_t total = 0) {
  std::string list;
  for (const auto& [text, cells] : counts)
    list += join(list.empty() ? "" : ", ", text.empty() ? "empty" : shown(text), " (", cells, ')');
  return total > counts.size() ? join(list, " and ", total - counts.size(), " more") : list;
}

inline std::string describe_cells(const ColumnReport& column) {
  if (column.use == ColumnUse::left_out) return "left out";
  if (column.use == ColumnUse::cluster) return counted(column.level_count, "cluster");
  if (column.level_count > 0) {
    return counted(column.level_count, column.use == ColumnUse::label ? "label" : "level") + ", " +
           shown(column.levels, column.level_count);
  }
  const char* const kind = column.use == ColumnUse::weights  ? "weights"
                           : column.use == ColumnUse::offset ? "offsets"
                                                             : "numbers";
  return join(kind, " from ", column.lowest, " to ", column.highest);
}

}  // namespace detail

/// A line for each column that is safe to print, such as "age: numbers from 18 to 90; 3 missing, 'NA' (3)". Of the
/// features and the columns left out, only the first `most` get a line.
inline std::vector<std::string> describe_columns(const std::vector<ColumnReport>& columns, std::size_t most = 40) {
  std::vector<std::string> lines;
  std::size_t ordinary = 0;
  for (const ColumnReport& column : columns) {
    if ((column.use == ColumnUse::feature || column.use == ColumnUse::left_out) && ++ordinary > most) continue;
    std::string line = column.name.empty() ? "(no name)" : detail::without_controls(column.name, 60);
    line += ": " + detail::describe_cells(column);
    if (column.missing > 0)
      line += detail::join("; ", column.missing, " missing, ", detail::shown(column.missing_spellings));
    if (!column.sentinels.empty()) line += "; far from the rest, " + detail::shown(column.sentinels);
    lines.push_back(std::move(line));
  }
  if (ordinary > most) lines.push_back("and " + detail::counted(ordinary - most, "more column"));
  return lines;
}

}  // namespace xlogistic
