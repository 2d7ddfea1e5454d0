#pragma once

#include "xlogistic/model/parameters.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE Vector read_bounds(const char* name, const Values& given, std::size_t columns, double none) {
  if (given.size() > 1 && given.size() != columns)
    fail("X has ", columns, " columns but ", name, " has ", given.size(), " values");
  Vector bounds(columns + 1, none);
  for (std::size_t j = 0; !given.empty() && j < columns; ++j) {
    const double bound = given[given.size() == 1 ? 0 : j];
    if (is_nan(bound) || (!is_finite(bound) && (bound > 0) != (none > 0)))
      fail(name, " has ", bound, " for column ", j);
    if (is_finite(bound)) bounds[j] = bound;
  }
  return bounds;
}

XLOGISTIC_ENGINE Penalty read_penalty(const ModelOptions& options, std::size_t columns) {
  Penalty penalty(columns, options.l1, options.l2);
  penalty.standardize = options.standardize;
  const Values& factors = options.penalty_factors;
  if (!factors.empty() && factors.size() != columns)
    fail("X has ", columns, " columns but penalty_factors has ", factors.size(), " values");
  for (std::size_t j = 0; j < factors.size(); ++j) {
    if (!is_finite(factors[j]) || factors[j] < 0)
      fail("penalty_factors must be finite and at least 0, but column ", j, " has ", factors[j]);
    penalty.factors[j] = factors[j];
  }
  if (options.lower_bounds.empty() && options.upper_bounds.empty()) return penalty;
  penalty.lower = read_bounds("lower_bounds", options.lower_bounds, columns, -unbounded);
  penalty.upper = read_bounds("upper_bounds", options.upper_bounds, columns, unbounded);
  for (std::size_t j = 0; j < columns; ++j) {
    if (penalty.lower[j] > penalty.upper[j]) {
      fail("column ", j, " has the lower bound ", penalty.lower[j], " above its upper bound ", penalty.upper[j]);
    }
  }
  return penalty;
}

XLOGISTIC_ENGINE Vector read_parameters(const Values& coefficients, const Values& intercepts, std::size_t columns,
                                        std::size_t outputs) {
  if (!coefficients.empty() && coefficients.size() != outputs * columns) {
    fail("the coefficients must have ", outputs, " × ", columns, " values (outputs × features), but have ",
         coefficients.size());
  }
  if (!intercepts.empty() && intercepts.size() != outputs)
    fail("there must be ", outputs, " intercepts, but there are ", intercepts.size());
  coefficients.require_width("the coefficients", columns, "outputs × features");
  Vector parameters((columns + 1) * outputs);
  for (std::size_t p = 0; p < coefficients.size(); ++p) {
    if (!is_finite(coefficients[p]))
      fail("the coefficient of column ", p % columns, " must be finite, but is ", coefficients[p]);
    parameters[p % columns * outputs + p / columns] = coefficients[p];
  }
  for (std::size_t k = 0; k < intercepts.size(); ++k) {
    if (!is_finite(intercepts[k])) fail("intercept ", k, " must be finite, but is ", intercepts[k]);
    parameters[columns * outputs + k] = intercepts[k];
  }
  return parameters;
}

}  // namespace xlogistic::detail
