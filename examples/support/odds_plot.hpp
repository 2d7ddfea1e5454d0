// Odds ratios and their intervals, one to a row, on a logarithmic axis.
#pragma once

#include <span>

#include "support/report_page.hpp"
#include "support/svg.hpp"

namespace examples {

/// Every term needs an estimate. An arrow marks what runs off the axis.
Svg draw_odds_ratios(std::span<const ReportTerm> terms);

}  // namespace examples
