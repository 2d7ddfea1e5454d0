// The page of --report.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "cli/outcome.hpp"

namespace cli {

/// All ranks call this, and the one with a stream writes. `rows` are those of the fit, or null for a stream.
void write_page(std::ostream* out, const Outcome& outcome, const xl::DataBatch* rows, const Arguments& arguments);

void write_evaluation_page(std::ostream& out, const std::vector<std::string>& facts, const xl::Dataset& data,
                           const xt::xtensor<double, 2>& probabilities, const Arguments& arguments);

}  // namespace cli
