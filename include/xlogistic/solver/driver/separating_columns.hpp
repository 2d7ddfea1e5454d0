#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "xlogistic/problem/conditioning.hpp"
#include "xlogistic/separation/class_ranges.hpp"
#include "xlogistic/separation/margins.hpp"
#include "xlogistic/solver/driver/fit.hpp"

namespace xlogistic::detail {

/// Looks for small sets of columns that separate together, by fitting to sets of columns. To find the smallest is
/// NP-hard (Amaldi and Kann, "On the approximability of minimizing nonzero variables or unsatisfied relations in linear
/// systems", 1998), so this finds sets from which no column can be spared, and stops when its budget is spent.
class SeparatingSets {
 public:
  using Columns = std::vector<std::size_t>;

  explicit SeparatingSets(const Conditioned& whole)
      : whole_(whole), budget_(fits_of_all_columns * cost(whole.movable_columns()) + unnoticed_cost) {}

  /// A set among `candidates` that separates, ascending. Empty if they do not separate, or if the budget is spent.
  Columns find(const Columns& candidates) {
    if (!separates(candidates)) return {};
    Columns set = by_importance_;
    // The shortest prefix that separates is likely to be short, so its length is doubled before it is bisected.
    for (std::size_t too_few = 0; too_few + 1 < set.size();) {
      const std::size_t length = std::min(std::max<std::size_t>(2 * too_few, 2), (too_few + set.size()) / 2);
      if (separates({set.begin(), set.begin() + static_cast<std::ptrdiff_t>(length)})) {
        set.resize(length);
      } else {
        too_few = length;
      }
    }
    // The prefix needs its last column, but perhaps not all the others.
    for (std::size_t c = set.size() - 1; c-- > 0;) {
      Columns fewer = set;
      fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(c));
      if (separates(fewer)) set = std::move(fewer);
    }
    std::sort(set.begin(), set.end());
    return set;
  }

  /// Whether the set that find() last returned classifies every row.
  [[nodiscard]] bool is_complete() const { return is_complete_; }

 private:
  /// The search may read as many values as this many fits to all columns would.
  static constexpr std::size_t fits_of_all_columns = 4;
  /// It may also read this many more in each iteration, which takes about a tenth of a second in all.
  static constexpr std::size_t unnoticed_cost = 1'000'000;
  /// A row's exponential and logarithm take about as long as reading this many values.
  static constexpr std::size_t cost_of_a_row = 4;

  [[nodiscard]] std::size_t cost(const Columns& columns) const {
    std::size_t values = cost_of_a_row * whole_.rows();
    for (const std::size_t j : columns) values += whole_.statistics(j).stored;
    return values * whole_.outputs();
  }

  /// False also if the budget does not allow the fit. A single column is never tried, since ClassRanges knows those.
  bool separates(Columns columns) {
    if (columns.size() < 2 || cost(columns) > budget_) return false;
    budget_ -= cost(columns);
    std::sort(columns.begin(), columns.end());
    const std::unique_ptr<Matrix> matrix = whole_.matrix().select(all_indices(whole_.own_rows()), columns);
    Penalty bounds = whole_.penalty().select(columns);
    bounds.l1 = bounds.l2 = 0;
    const Conditioning conditioning(Objective(*matrix, whole_.observations(), bounds, whole_.has_intercept()));
    Conditioned& objective = conditioning.objective();
    Point point{Vector(objective.size()), {}, {}};
    Unwatched side;
    if (fit_conditioned({}, objective, point.parameters, side.monitor) != Status::separated) return false;
    objective.evaluate(point);
    is_complete_ = classifies_all(objective, point);
    conditioning.to_user(point.parameters);
    rank(columns, point.parameters);
    return true;
  }

  /// Orders the columns by how far their coefficients move the scores.
  void rank(const Columns& columns, const Vector& parameters) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      double largest = 0;
      for (std::size_t k = 0; k < whole_.outputs(); ++k)
        largest = std::max(largest, std::abs(parameters[c * whole_.outputs() + k]));
      ranked.emplace_back(-largest * whole_.reach(columns[c]), columns[c]);
    }
    std::sort(ranked.begin(), ranked.end());
    by_importance_.clear();
    for (const auto& [importance, column] : ranked) by_importance_.push_back(column);
  }

  const Conditioned& whole_;
  std::size_t budget_;
  /// These two describe the last fit that was separated.
  Columns by_importance_;
  bool is_complete_ = false;
};

/// The user's columns to name for a separation. `suspects` are the objective's columns along which the fit ran away.
///
/// Each column that separates on its own is named, with any that classifies every row in front. Unless there is such a
/// one, small sets that separate together are then sought among the other suspects.
inline std::vector<std::size_t> fewest_separating_columns(const Conditioning& conditioning, Indices suspects) {
  const Conditioned& objective = conditioning.unmixed();
  std::vector<std::size_t> complete;
  std::vector<std::size_t> named;
  const ClassRanges ranges(objective);
  for (const ClassRanges::Separator& separator : ranges.separators())
    (separator.is_complete ? complete : named).push_back(separator.column);
  if (!complete.empty()) {
    complete.insert(complete.end(), named.begin(), named.end());
    return complete;
  }
  std::vector<std::size_t> rest = suspects.empty() ? objective.movable_columns() : conditioning.sources(suspects);
  std::erase_if(rest, [&](std::size_t j) { return !objective.penalty().lets_grow(j); });
  SeparatingSets sets(objective);
  while (!sets.is_complete()) {
    std::erase_if(rest, [&](std::size_t j) { return std::ranges::binary_search(named, j); });
    const std::vector<std::size_t> set = sets.find(rest);
    if (set.empty()) break;
    named.insert(named.end(), set.begin(), set.end());
    std::sort(named.begin(), named.end());
  }
  return named.empty() ? rest : named;
}

}  // namespace xlogistic::detail
