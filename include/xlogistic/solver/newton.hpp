#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

/// Newton's method: w ← w - H⁻¹∇F with the exact Hessian, and a line search. Best when the columns are few.
struct Newton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 1000;

  static constexpr std::string_view name = "Newton";

  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;
  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const;

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const;

 private:
  /// Where a coefficient moves scores this far, the slope along an escape can be lost in rounding.
  static bool may_have_escaped(const detail::Conditioned& objective, const detail::Point& point);
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/newton.ipp"
#endif
