#pragma once

// From an objective to its optimum, for the policies that need no tuning.

#include <cstddef>
#include <vector>

#include "xlogistic/solver/concept.hpp"
#include "xlogistic/solver/driver/plan.hpp"

namespace xlogistic::detail {

class Conditioned;
class Conditioning;

/// A whole fit: the problem is conditioned and reduced, the driver solves it, and the answer is mapped back.
Status fit(const Plan& plan, Objective& objective, Vector& parameters, Monitor& monitor);

/// The same for an objective that is already conditioned.
Status fit_conditioned(const Plan& plan, Conditioned& objective, Vector& parameters, Monitor& monitor);

/// For a fit that serves another, and that the user does not see. By default it starts from zeros.
FitReport fit_quietly(const Plan& plan, Conditioned& objective, Vector parameters = {});

/// Only unpenalised columns can separate the data. When they are not all the columns, a fit to them alone settles the
/// question once, and the real fit is spared the exact Hessians that watching for separation takes.
/// Returns the separating columns.
std::vector<std::size_t> settle_separation(Conditioned& objective);

/// For a fit to conditioning.objective() that ended as `separated`: narrows the report's columns down to the fewest
/// that can be found, and says whether Firth's fit applies. Does nothing after any other fit.
void explain_separation(const Conditioning& conditioning, FitReport& report);

/// A fit to separated data has not converged, however it ended.
inline void note_separation(const std::vector<std::size_t>& columns, FitReport& report) {
  if (columns.empty() || report.status == Status::cancelled) return;
  report.status = Status::separated;
  report.separating_columns = columns;
}

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/solver/driver/fit.ipp"
#endif
