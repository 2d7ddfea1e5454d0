#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "xlogistic/core/report.hpp"

namespace xlogistic {
namespace detail {

using Names = std::span<const std::string>;

/// "age, rank=2"; without names, "column 3" or "columns 0, 1, 2, 3, 4 and 25 more".
inline std::string name_columns(const std::vector<std::size_t>& columns, Names names) {
  constexpr std::size_t shown = 5;  // as many as fit on a line; the report lists them all
  std::string text = !names.empty() ? "" : columns.size() == 1 ? "column " : "columns ";
  for (std::size_t c = 0; c < std::min(shown, columns.size()); ++c)
    text += (c > 0 ? ", " : "") + (names.empty() ? std::to_string(columns[c]) : names[columns[c]]);
  if (columns.size() > shown) text += " and " + std::to_string(columns.size() - shown) + " more";
  return text;
}

inline std::string describe_separation(const FitReport& report, Names names) {
  const std::vector<std::size_t>& columns = report.separating_columns;
  std::string text = "The classes are separated";
  if (!columns.empty()) text += " by " + name_columns(columns, names);
  text += ", so no finite optimum exists. The model classifies, but the size of ";
  text += columns.size() == 1 ? "that coefficient means nothing. Drop that column"
                              : "those coefficients means nothing. Drop those columns";
  return text + (report.suggests_firth ? ", add a penalty (l2) or use Firth's fit." : " or add a penalty (l2).");
}

inline std::string describe_status(const FitReport& report, Names names) {
  const std::string after =
      " after " + std::to_string(report.iterations) + (report.iterations == 1 ? " iteration" : " iterations");
  switch (report.status) {
    case Status::converged:
      return report.solver + " converged" + after + ".";
    case Status::iteration_limit:
      return report.solver + " stopped at its limit" + after +
             ". It may be short of the optimum; allow more, or use the default solver.";
    case Status::separated:
      return describe_separation(report, names);
    case Status::stalled:
      return report.solver + " stalled" + after +
             ": rounding stopped it short of the tolerance. Loosen the tolerance, add l2"
             " or drop nearly collinear columns.";
    case Status::diverged:
      return report.solver + " diverged" + after +
             ". Lower the learning rate, scale the columns or use the default solver.";
    case Status::cancelled:
      return report.solver + " was cancelled" + after + ".";
  }
  return {};
}

}  // namespace detail

/// The report's message, with each column called by its name if `names` has one for each.
inline std::string describe(const FitReport& report, std::span<const std::string> names = {}) {
  std::string message = detail::describe_status(report, names);
  if (!report.constant_columns.empty())
    message += " Constant, so given coefficient 0: " + detail::name_columns(report.constant_columns, names) + ".";
  if (!report.aliased_columns.empty()) {
    message += " Aliased with earlier columns, so given coefficient 0: " +
               detail::name_columns(report.aliased_columns, names) + ".";
  }
  return message;
}

namespace detail {

inline void write_message(FitReport& report, Names names = {}) {
  if (report.status != Status::separated) report.separating_columns.clear();
  report.message = describe(report, names);
}

}  // namespace detail
}  // namespace xlogistic
