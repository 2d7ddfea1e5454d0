#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "xlogistic/solver/concept.hpp"

namespace xlogistic {

namespace detail {
class Preconditioner;
class Stopping;
}  // namespace detail

/// L-BFGS whose initial matrix is a sampled or diagonal Hessian: one pass over X an iteration, and few iterations.
struct Lbfgs {
  /// Stop within this relative distance of the optimal objective.
  double tolerance = 1e-6;
  std::size_t iterations = 10'000;
  /// Steps remembered, up to 32. 0 takes as many as cost little beside a pass.
  std::size_t memory = 0;

  static constexpr std::string_view name = "L-BFGS";
  static constexpr bool handles_l1 = true;

  static constexpr bool handles_team = true;
  static constexpr bool standardizes = true;

  Status solve(Objective& objective, Vector& parameters, Monitor& monitor) const;
  Status solve(detail::Conditioned& objective, Vector& parameters, Monitor& monitor) const;

  Status improve(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const;

 private:
  /// A direction between nearly equal columns can hide a fall from all but the whole Hessian.
  static Status at_tolerance(const detail::Preconditioner& preconditioner, detail::Stopping& stopping,
                             const detail::Point& point);

  /// Returns `stalled` wherever Newton's method should take over.
  Status iterate(detail::Conditioned& objective, detail::Point& point, Monitor& monitor) const;
};

}  // namespace xlogistic

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/lbfgs.ipp"
#endif
