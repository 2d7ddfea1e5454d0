#pragma once

#include "xlogistic/model/run_solver.hpp"
#include "xlogistic/problem/conditioning.hpp"

namespace xlogistic::detail {

XLOGISTIC_ENGINE void set_standard_units(Objective& objective) {
  const Conditioning conditioning(objective);
  for (std::size_t j = 0; j < objective.columns(); ++j) objective.penalty().units[j] = conditioning.deviation(j);
}

}  // namespace xlogistic::detail
