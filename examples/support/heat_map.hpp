// A grid of signed values as a picture.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "support/svg.hpp"

namespace examples {

/// Draws finite `values` in rows of `columns` cells, red above zero and blue below, beside a key to the colours.
Svg draw_heat_map(std::span<const double> values, std::size_t columns, std::string_view title,
                  std::string_view caption);

}  // namespace examples
