#pragma once

#include <optional>
#include <vector>

#include "support/checks.hpp"

namespace test {

/// Stands for a figure that is withheld.
inline constexpr double withheld = -999;

using Field = std::optional<double> xl::Term::*;

inline std::vector<double> figures(const std::vector<xl::Term>& terms, Field field) {
  std::vector<double> values(terms.size());
  for (std::size_t t = 0; t < terms.size(); ++t) values[t] = (terms[t].*field).value_or(withheld);
  return values;
}

inline std::vector<double> estimates(const xl::Summary& summary) { return figures(summary.terms, &xl::Term::estimate); }
inline std::vector<double> errors(const xl::Summary& summary) { return figures(summary.terms, &xl::Term::std_error); }
inline std::vector<double> p_values(const xl::Summary& summary) { return figures(summary.terms, &xl::Term::p_value); }

/// Lower and upper, term after term.
inline std::vector<double> profile_limits(const xl::Summary& summary) {
  std::vector<double> values;
  for (const xl::Term& term : summary.terms) {
    const xl::Interval limits = term.profile.value_or(xl::Interval{withheld, withheld});
    values.insert(values.end(), {limits.lower, limits.upper});
  }
  return values;
}

}  // namespace test
