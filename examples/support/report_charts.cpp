#include "support/report_charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/largest.hpp"
#include "support/scale.hpp"

namespace examples {
namespace {

std::vector<Point> paired(std::span<const double> x, std::span<const double> y, const std::string& what) {
  if (x.size() != y.size()) throw std::invalid_argument("the two lists of the " + what + " differ in length");
  std::vector<Point> points(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) points[i] = {x[i], y[i]};
  return points;
}

/// A curve in the unit square, without the points that lie within about a pixel of the last one kept.
std::vector<Point> thinned(const std::vector<Point>& points) {
  constexpr double pixel = 1.0 / 300;
  std::vector<Point> kept;
  for (std::size_t i = 0; i < points.size(); ++i) {
    // Judging by the next point keeps the corner before a long step.
    if (i == 0 || i + 1 == points.size() ||
        std::abs(points[i + 1].x - kept.back().x) + std::abs(points[i + 1].y - kept.back().y) > pixel) {
      kept.push_back(points[i]);
    }
  }
  return kept;
}

constexpr std::size_t longest_legend_name = 25;

std::string class_label(std::span<const ReportCurves> classes, std::size_t k, std::size_t room) {
  // A lone class has the legend to itself.
  if (classes.size() == 1) return "class " + shortened(classes[k].class_name, room + longest_legend_name);
  return shortened(classes[k].class_name, room);
}

Series diagonal() { return {.points = {{0, 0}, {1, 1}}, .mark = Mark::dashed_line, .colour = "#bbbbbb"}; }

std::string with_origin(const std::string& title, ScoredOn rows) {
  constexpr std::array origins{" (in-sample)", " (held out)", " (on this file)"};
  return title + origins.at(static_cast<std::size_t>(rows));
}

std::vector<Marker> chosen_strengths(const ReportValidation& validation) {
  std::vector<Marker> markers;
  if (validation.best_strength) markers.push_back({*validation.best_strength, "best"});
  if (validation.one_standard_error_strength && validation.one_standard_error_strength != validation.best_strength)
    markers.push_back({*validation.one_standard_error_strength, "1 s.e."});
  return markers;
}

Axis strength_axis() { return {"strength of the penalty", true}; }

}  // namespace

Chart roc_chart(std::span<const ReportCurves> classes, ScoredOn rows) {
  Chart chart{with_origin("ROC curve", rows), {"false positive rate"}, {"true positive rate"}, {diagonal()}};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const ReportCurves& curves = classes[k];
    const std::string auc = curves.auc ? ", AUC " + format_number(*curves.auc, 3) : "";
    chart.series.push_back(
        {.label = class_label(classes, k, longest_legend_name - auc.size()) + auc,
         .points = thinned(paired(curves.false_positive_rates, curves.true_positive_rates, "ROC curve")),
         .colour = palette_colour(k)});
  }
  return chart;
}

Chart calibration_chart(std::span<const ReportCurves> classes, ScoredOn rows) {
  Chart chart{with_origin("Calibration", rows), {"predicted probability"}, {"observed share"}, {diagonal()}};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const auto points = thinned(paired(classes[k].predicted, classes[k].observed, "calibration curve"));
    chart.series.push_back(
        {.label = class_label(classes, k, longest_legend_name), .points = points, .colour = palette_colour(k)});
    if (classes.size() == 1)
      chart.series.push_back({.points = points, .mark = Mark::dots, .colour = palette_colour(k)});
  }
  return chart;
}

Chart path_chart(const ReportValidation& validation) {
  constexpr std::size_t most_lines = 100;
  constexpr std::size_t named_lines = 6;
  std::vector<double> sizes;
  for (const ReportPath& path : validation.paths) {
    sizes.push_back(0);
    for (const double coefficient : path.coefficients) sizes.back() = std::max(sizes.back(), std::abs(coefficient));
  }
  const std::vector<std::size_t> places = places_of_largest(sizes, most_lines);
  const std::string part = places.size() < sizes.size() ? " (the " + std::to_string(places.size()) + " largest)" : "";
  Chart chart{"Coefficient paths" + part, strength_axis(), {"coefficient"}, {}, chosen_strengths(validation)};
  const auto add = [&](std::size_t rank) {
    const ReportPath& path = validation.paths[places[rank]];
    chart.series.push_back({.label = rank < named_lines ? shortened(path.name, longest_legend_name) : "",
                            .points = paired(validation.strengths, path.coefficients, "path of " + path.name),
                            .colour = rank < named_lines ? palette_colour(rank) : "#d0d0d0"});
  };
  // The named lines come last, to lie on top.
  for (std::size_t rank = named_lines; rank < places.size(); ++rank) add(rank);
  for (std::size_t rank = 0; rank < std::min(named_lines, places.size()); ++rank) add(rank);
  return chart;
}

Chart validation_curve_chart(const ReportValidation& validation) {
  const Series scores{.label = validation.standard_errors.empty() ? "mean" : "mean ± standard error",
                      .points = paired(validation.strengths, validation.scores, "validation curve"),
                      .mark = Mark::dots,
                      .errors = validation.standard_errors};
  return {"Validation curve",
          strength_axis(),
          {"held-out " + validation.score_name},
          {scores},
          chosen_strengths(validation)};
}

}  // namespace examples
