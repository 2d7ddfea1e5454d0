#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// Where each class lies on each unpenalised column, which decides exactly whether that column separates on its own.
///
/// Classes whose ranges overlap, by more than an end point, form a group. If a column has two groups, raising its
/// coefficient for all classes above the cut between them lowers no margin. So it sends to infinity the margin of every
/// row over each class whose group's range does not contain the row's value.
class ClassRanges {
 public:
  struct Span {
    double lowest = unbounded;
    double highest = -unbounded;

    void include(double value) { *this = {std::min(lowest, value), std::max(highest, value)}; }
    [[nodiscard]] bool contains(double value) const { return lowest <= value && value <= highest; }
    auto operator<=>(const Span&) const = default;
  };

  /// A column that separates on its own.
  struct Separator {
    std::size_t column;
    /// For each class, the range of its group.
    std::vector<Span> groups;
    /// No two classes share even an end point, so the column classifies every row.
    bool is_complete;
  };

  /// Reads X once.
  explicit ClassRanges(const Conditioned& objective) : objective_(objective), classes_(objective.family().classes()) {
    std::vector<std::size_t> columns = objective.movable_columns();
    std::erase_if(columns, [&](std::size_t j) { return !objective.penalty().lets_grow(j); });
    const std::vector<Span> spans = measure(columns);
    for (std::size_t c = 0; c < columns.size(); ++c) consider(columns[c], &spans[c * classes_]);
  }

  /// By ascending column.
  [[nodiscard]] const std::vector<Separator>& separators() const { return separators_; }

  /// Calls visit(row, other class) for the margins of own rows that a separator sends to infinity, some more than once.
  void for_each_infinite_margin(Callback<std::size_t, std::size_t> visit) const {
    if (separators_.empty()) return;
    std::vector<const Separator*> by_column(objective_.columns());
    std::vector<const Separator*> acting_at_zero;
    for (const Separator& separator : separators_) {
      by_column[separator.column] = &separator;
      if (!std::ranges::all_of(separator.groups, [](const Span& group) { return group.contains(0); }))
        acting_at_zero.push_back(&separator);
    }
    std::vector<std::size_t> last_stored_in(objective_.columns(), objective_.own_rows());
    for_each_row([&](std::size_t i, const RowEntries& entries) {
      for (std::size_t p = 0; p < entries.count; ++p) {
        last_stored_in[entries.columns[p]] = i;
        if (const Separator* separator = by_column[entries.columns[p]]; separator != nullptr)
          visit_margins(*separator, i, entries.values[p], visit);
      }
      for (const Separator* separator : acting_at_zero) {
        if (last_stored_in[separator->column] != i) visit_margins(*separator, i, 0, visit);
      }
    });
  }

 private:
  static void visit_margins(const Separator& separator, std::size_t row, double value,
                            Callback<std::size_t, std::size_t> visit) {
    for (std::size_t k = 0; k < separator.groups.size(); ++k) {
      if (!separator.groups[k].contains(value)) visit(row, k);
    }
  }

  /// For the own rows with weight.
  void for_each_row(Callback<std::size_t, const RowEntries&> visit) const {
    RowEntries entries;
    for (std::size_t i = 0; i < objective_.own_rows(); ++i) {
      if (objective_.observations().weight(i) == 0) continue;
      objective_.matrix().read_entries(i, entries);
      visit(i, entries);
    }
  }

  /// For each of `columns` in turn, the range of each class over all ranks.
  [[nodiscard]] std::vector<Span> measure(Indices columns) const {
    // The other columns share one more place, which is thrown away.
    std::vector<std::size_t> places(objective_.columns(), columns.size());
    for (std::size_t c = 0; c < columns.size(); ++c) places[columns[c]] = c;
    std::vector<Span> spans((columns.size() + 1) * classes_);
    std::vector<std::size_t> nonzeros(spans.size());
    std::vector<std::size_t> class_rows(classes_);
    for_each_row([&](std::size_t i, const RowEntries& entries) {
      const std::size_t k = objective_.observations().class_of(i);
      ++class_rows[k];
      for (std::size_t p = 0; p < entries.count; ++p) {
        const std::size_t at = places[entries.columns[p]] * classes_ + k;
        spans[at].include(entries.values[p]);
        ++nonzeros[at];
      }
    });
    spans.resize(columns.size() * classes_);
    Vector extremes(2 * spans.size());
    for (std::size_t at = 0; at < spans.size(); ++at) {
      if (nonzeros[at] < class_rows[at % classes_]) spans[at].include(0);
      extremes[2 * at] = -spans[at].lowest;
      extremes[2 * at + 1] = spans[at].highest;
    }
    objective_.ranks().maximum(extremes);
    for (std::size_t at = 0; at < spans.size(); ++at) spans[at] = {-extremes[2 * at], extremes[2 * at + 1]};
    return spans;
  }

  /// Without an intercept a column can only be cut at 0, so each range reaches from there to the end of its side.
  [[nodiscard]] Span reach_of(Span span) const {
    if (objective_.has_intercept()) return span;
    return {span.lowest < 0 ? -unbounded : 0, span.highest > 0 ? unbounded : 0};
  }

  void consider(std::size_t column, const Span* spans) {
    if (objective_.statistics(column).is_constant()) return;
    std::vector<std::size_t> order = all_indices(classes_);
    std::ranges::sort(order, {}, [&](std::size_t k) { return reach_of(spans[k]); });
    Separator separator{column, std::vector<Span>(classes_), true};
    std::size_t groups = 0;
    for (std::size_t first = 0, last = 0; first < classes_; first = last, ++groups) {
      Span group = reach_of(spans[order[last++]]);
      while (last < classes_ && reach_of(spans[order[last]]).lowest < group.highest)
        group.include(reach_of(spans[order[last++]]).highest);
      for (std::size_t n = first; n < last; ++n) separator.groups[order[n]] = group;
    }
    for (std::size_t n = 1; n < classes_; ++n)
      separator.is_complete = separator.is_complete && spans[order[n - 1]].highest < spans[order[n]].lowest;
    // Of two classes only the second has a coefficient, which a bound may keep from going the way that it must.
    const bool can_escape = classes_ > 2 || objective_.penalty().lets_grow(column, order[0] == 0 ? 1 : -1);
    if (groups > 1 && can_escape) separators_.push_back(std::move(separator));
  }

  const Conditioned& objective_;
  std::size_t classes_;
  std::vector<Separator> separators_;
};

}  // namespace xlogistic::detail
