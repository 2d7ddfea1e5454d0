#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

/// For L1 and bounds: each step minimises ∇Fᵀd + dᵀHd/2 + penalty(w + d) by coordinate descent on a working set.
/// Every iteration checks all columns, and dropped coefficients are exactly 0.
struct ProximalNewton {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 1000;

  static constexpr std::string_view name = "proximal Newton";
  static constexpr bool handles_l1 = true;

  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;
  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const;

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const;

 private:
  /// With few rows, a weak penalty lets in far more columns than can stay. Stronger ones first keep the set small.
  static void approach_by_stages(detail::Conditioned& objective, detail::Point& point);
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/proximal_newton.ipp"
#endif
