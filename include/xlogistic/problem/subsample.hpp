#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/problem/conditioned.hpp"

namespace xlogistic::detail {

/// A smooth objective estimated from a copy of some rows. Each class gets an equal part of them, so rare events are all
/// there, and is weighted back to its share.
class Subsample {
 public:
  /// Whether its optimum is a start that saves more than it costs. Where X outgrows the cache, a rough one does.
  static bool pays(const Conditioned& whole) {
    constexpr std::size_t values_in_cache = 8'000'000;
    const bool is_expensive = !whole.matrix().is_sparse() && whole.stored() > values_in_cache;
    // A close start takes 50 rows for each parameter, and a rough one 2 for each column.
    const std::size_t least =
        is_expensive ? 2 * whole.columns() + 50 * whole.outputs() + 1000 : 50 * whole.size() + 2000;
    return whole.penalty().is_smooth() && count_for(whole) >= least;
  }

  explicit Subsample(const Conditioned& whole)
      : rows_(draw(whole.observations(), count_for(whole))),
        matrix_(whole.matrix().select(rows_, all_indices(whole.columns()))),
        observations_(reweighted(whole.observations(), rows_)),
        objective_(*matrix_, observations_, firm_penalty(whole, observations_.all_rows), whole.has_intercept(),
                   whole.statistics()) {
    objective_.set_aliased(whole.aliased_columns());
  }

  Conditioned& objective() { return objective_; }

  /// Chance puts the sample's optimum about columns/rows above the whole's, and a small part of that is close enough.
  [[nodiscard]] double useful_tolerance() const {
    return 0.04 * static_cast<double>(objective_.columns() + 1) / static_cast<double>(objective_.rows());
  }

 private:
  /// A sixteenth of the rows keeps the copy small. Past 300 rows for each parameter, the start gets no more useful.
  static std::size_t count_for(const Conditioned& whole) {
    return std::min(whole.rows() / 16, 300 * whole.size() + 2000);
  }

  /// One row at a random place in each equal stretch of a class's weight.
  static std::vector<std::size_t> draw(const Observations& all, std::size_t count) {
    const std::size_t classes = all.class_totals.size();
    Random random(0);
    Vector until_next(classes);
    std::vector<std::size_t> rows;
    for (std::size_t i = 0; i < all.rows; ++i) {
      const std::size_t k = all.class_of(i);
      until_next[k] -= all.weight(i);
      if (until_next[k] >= 0) continue;
      rows.push_back(i);
      until_next[k] = std::max(0.0, until_next[k] + (0.5 + random.uniform()) * all.class_totals[k] *
                                                        static_cast<double>(classes) / static_cast<double>(count));
    }
    return rows;
  }

  static Observations reweighted(const Observations& all, Indices rows) {
    Observations part = all.select(rows);
    part.weights = {};
    part.add_up();
    part.weights = Vector(rows.size());
    for (std::size_t r = 0; r < rows.size(); ++r)
      part.weights[r] = all.class_totals[part.class_of(r)] / part.class_totals[part.class_of(r)];
    part.add_up();
    return part;
  }

  /// A sample may be separated where the whole is not, so each column gets a fraction of a row's worth of ridge. With
  /// few rows for each column it would also be overfitted, and gets more. The factors are those that gave the best
  /// starts on the benchmarks.
  static Penalty firm_penalty(const Conditioned& whole, std::size_t rows) {
    const double rarest = std::ranges::min(whole.observations().class_totals) / whole.total_weight();
    const double shortage = std::min(5 * static_cast<double>(whole.columns()) / static_cast<double>(rows), 1.0);
    const double worth = (0.1 + 6 * shortage) * rarest / static_cast<double>(rows);
    Penalty penalty(whole.columns(), 0, 1);
    for (std::size_t j = 0; j < whole.columns(); ++j)
      penalty.factors[j] = (1 + 7 * shortage) * whole.penalty().ridge(j) + worth * whole.spread(j);
    return penalty;
  }

  std::vector<std::size_t> rows_;
  std::unique_ptr<Matrix> matrix_;
  Observations observations_;
  Conditioned objective_;
};

}  // namespace xlogistic::detail
