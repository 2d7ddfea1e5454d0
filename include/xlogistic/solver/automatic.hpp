#pragma once

#include <optional>
#include <string_view>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

/// The default: picks a solver from the data's shape and the penalty. FitReport::solver says which.
struct Automatic {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;

  static constexpr std::string_view name = "automatic";
  static constexpr bool handles_l1 = true;

  /// Tried first: conditioning a wide X would take as long as this whole fit.
  std::optional<Status> solve_unconditioned(Objective& objective, Vector& parameters, Monitor& monitor) const;

  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;
  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const;

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/automatic.ipp"
#endif
