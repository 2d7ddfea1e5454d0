// Line and scatter charts, with axes and a legend.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/svg.hpp"

namespace examples {

enum class Mark { line, dashed_line, dots, squares };

struct Series {
  std::string label{};  ///< Its entry in the legend; none if empty.
  /// Points that an axis cannot show, such as NaN, are left out and break a line.
  std::vector<Point> points{};
  Mark mark = Mark::line;
  std::string colour{};          ///< Any SVG colour. If empty, the next of a palette.
  std::vector<double> errors{};  ///< Empty, or for each point half the height of its error bar.
  bool widens_axes = true;       ///< If false, the series is cut off where the others end.
};

/// A vertical line across the chart.
struct Marker {
  double x = 0;
  std::string label{};
};

struct Axis {
  std::string label{};
  bool logarithmic = false;
};

struct Chart {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  std::vector<Marker> markers{};
};

/// The colour of a series that names none.
std::string palette_colour(std::size_t place);

/// Draws the charts side by side, above a line of small print.
Svg draw_charts(std::span<const Chart> charts, std::string_view caption = {});

}  // namespace examples
