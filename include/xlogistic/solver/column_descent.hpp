#pragma once

#include <cstddef>
#include <vector>

#include "xlogistic/core/random.hpp"
#include "xlogistic/objective/column_hessian.hpp"
#include "xlogistic/objective/quadratic_model.hpp"

namespace xlogistic::detail {

/// Coordinate descent through the columns themselves, for working sets too large or too sparse for a matrix.
/// Minimises the model until at most `share` of its fall is left. `value` is the objective.
inline SweepFalls descend_by_columns(ColumnHessian& hessian, const Coordinates& coordinates, QuadraticModel& model,
                                     bool has_intercept, double share, double value) {
  Random random(coordinates.size());
  std::vector<std::vector<std::size_t>> orders;
  for (const Coordinates::Group& group : coordinates.groups()) {
    orders.push_back(all_indices(group.columns.size()));
    for (std::size_t& slot : orders.back()) slot += group.first + 1;
  }
  SweepFalls falls;
  do {
    double fall = 0;
    for (const Coordinates::Group& group : coordinates.groups()) {
      hessian.open(group.output);
      if (const std::size_t slot = group.first; has_intercept) {
        const double slope = model.slopes[slot] + hessian.intercept_bend();
        hessian.move_intercept(slot, model.unknowns[slot].minimise(slope, hessian.curvature(slot), fall));
      }
      // A fixed order crawls when many columns are alike.
      if (TUNE("shuffle", 1)) random.shuffle(orders[group.output]);
      for (const std::size_t slot : orders[group.output]) {
        const double change =
            model.unknowns[slot].minimise(model.slopes[slot] + hessian.bend(slot), hessian.curvature(slot), fall);
        if (change != 0) hessian.move(slot, change);
      }
      hessian.close();
    }
    falls.add(fall);
  } while (!falls.is_within(share, value) && falls.sweeps() < 1000);
  TRACE("  column slots %zu sweeps %zu\n", coordinates.size(), falls.sweeps());
  return falls;
}

}  // namespace xlogistic::detail
