#include "support/heat_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "support/scale.hpp"

namespace examples {
namespace {

/// From blue at -1 through white to red at 1.
std::string diverging_colour(double level) {
  constexpr std::array red{178, 24, 43};
  constexpr std::array blue{33, 102, 172};
  std::string colour = "rgb(";
  for (const int channel : level < 0 ? blue : red) {
    colour += std::to_string(std::lround(255 + std::abs(level) * (channel - 255)));
    colour += ',';
  }
  colour.back() = ')';
  return colour;
}

void draw_key(Svg& svg, const Box& box, double largest) {
  constexpr int bands = 49;
  const double band = box.height / bands;
  for (int i = 0; i < bands; ++i) {
    svg.fill({box.left, box.top + i * band, box.width, band}, diverging_colour(1 - 2.0 * i / (bands - 1)));
  }
  svg.outline(box, {});
  for (const double level : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    svg.text({box.right() + 6, box.centre().y - level * box.height / 2 + 4}, format_number(level * largest, 2));
  }
}

}  // namespace

Svg draw_heat_map(std::span<const double> values, std::size_t columns, std::string_view title,
                  std::string_view caption) {
  constexpr double width = 392;
  const double cell = width / static_cast<double>(columns);
  const std::size_t rows = (values.size() + columns - 1) / columns;
  const Box grid{20, 40, width, cell * static_cast<double>(rows)};
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));

  Svg svg(grid.right() + 96, grid.bottom() + 34);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::size_t row = i / columns;
    const Box box{grid.left + cell * static_cast<double>(i % columns), grid.top + cell * static_cast<double>(row), cell,
                  cell};
    svg.fill(box, diverging_colour(largest > 0 ? values[i] / largest : 0));
  }
  svg.outline(grid, {});
  draw_key(svg, {grid.right() + 18, grid.top, 16, grid.height}, largest);
  svg.text({grid.centre().x, grid.top - 14}, title, {.size = 15, .align = Align::middle});
  svg.text({grid.left, grid.bottom() + 22}, caption, {.size = 11});
  return svg;
}

}  // namespace examples
