#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/objective/conditioned.hpp"

namespace xlogistic::detail {

/// A smooth objective estimated from a copy of about `count` rows. Each class gets an equal part of them, so rare
/// events are all there, and is weighted back to its share.
class Subsample {
 public:
  Subsample(const Conditioned& whole, std::size_t count)
      : rows_(draw(whole.observations(), count)),
        matrix_(whole.matrix().select(rows_, all_indices(whole.columns()))),
        observations_(reweighted(whole.observations(), rows_)),
        objective_(*matrix_, observations_, firm_penalty(whole, observations_.all_rows), whole.has_intercept(),
                   whole.statistics()) {
    objective_.set_aliased(whole.aliased_columns());
  }

  Conditioned& objective() { return objective_; }

 private:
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

  /// A sample may be separated where the whole is not, so each column gets a fraction of a row's worth of ridge.
  static Penalty firm_penalty(const Conditioned& whole, std::size_t rows) {
    const double rarest = std::ranges::min(whole.observations().class_totals) / whole.total_weight();
    Penalty penalty(whole.columns(), 0, 1);
    for (std::size_t j = 0; j < whole.columns(); ++j) {
      penalty.factors[j] = whole.penalty().ridge(j) + 0.1 * rarest * whole.spread(j) / static_cast<double>(rows);
    }
    return penalty;
  }

  std::vector<std::size_t> rows_;
  std::unique_ptr<Matrix> matrix_;
  Observations observations_;
  Conditioned objective_;
};

}  // namespace xlogistic::detail
