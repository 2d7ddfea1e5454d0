#pragma once

// From the values given for each column to a penalty and parameters, checking each.

#include <cstddef>

#include "xlogistic/model/options.hpp"
#include "xlogistic/objective/penalty.hpp"

namespace xlogistic::detail {

Vector read_bounds(const char* name, const Values& given, std::size_t columns, double none);

Penalty read_penalty(const ModelOptions& options, std::size_t columns);

/// Parameters, as Objective lays them out, from coefficients (outputs × columns) and intercepts. Either may be empty.
Vector read_parameters(const Values& coefficients, const Values& intercepts, std::size_t columns, std::size_t outputs);

}  // namespace xlogistic::detail

#ifdef XLOGISTIC_WITH_ENGINE
#include "xlogistic/model/parameters.ipp"
#endif
