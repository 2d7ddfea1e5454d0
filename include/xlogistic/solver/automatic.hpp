#pragma once

#include <string_view>

#include "xlogistic/solver/driver/fit.hpp"

namespace xlogistic {

/// The default: picks a method from the data's shape and the penalty. FitReport::solver says which.
struct Automatic {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;

  static constexpr std::string_view name = "automatic";
  static constexpr bool handles_l1 = true;
  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const {
    return detail::fit({detail::Method::automatic, tolerance}, objective, parameters, monitor);
  }
};

}  // namespace xlogistic
