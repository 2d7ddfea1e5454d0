// The charts of a report.
#pragma once

#include <cstddef>
#include <span>

#include "support/chart.hpp"
#include "support/report_page.hpp"

namespace examples {

/// As many as a legend can tell apart.
inline constexpr std::size_t most_curves = 10;

Chart roc_chart(std::span<const ReportCurves> classes, ScoredOn rows);
Chart calibration_chart(std::span<const ReportCurves> classes, ScoredOn rows);
Chart path_chart(const ReportValidation& validation);
Chart validation_curve_chart(const ReportValidation& validation);

}  // namespace examples
