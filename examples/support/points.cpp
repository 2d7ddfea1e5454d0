#include "support/points.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

#include "support/number_rows.hpp"
#include "support/scale.hpp"

namespace examples {
namespace {

struct LabelledPoint {
  double x1 = 0;
  double x2 = 0;
  int label = 0;
};

LabelledPoints as_tensors(std::span<const LabelledPoint> rows) {
  LabelledPoints points;
  points.features.resize({rows.size(), 2});
  points.labels.resize({rows.size()});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    points.features(i, 0) = rows[i].x1;
    points.features(i, 1) = rows[i].x2;
    points.labels(i) = rows[i].label;
  }
  return points;
}

}  // namespace

LabelledPoints read_points(const std::filesystem::path& file) {
  std::vector<LabelledPoint> rows;
  read_number_rows(file, 3, [&](std::span<const double> row) {
    if (row[2] != 0 && row[2] != 1) {
      throw std::invalid_argument("the label, in the last field, is " + format_number(row[2], 12) + ", not 0 or 1");
    }
    rows.push_back({row[0], row[1], static_cast<int>(row[2])});
  });
  return as_tensors(rows);
}

LabelledPoints two_clouds() {
  // Box and Muller's method, since std::normal_distribution differs between standard libraries.
  std::mt19937 engine(5);
  const auto uniform = [&engine] { return (static_cast<double>(engine()) + 0.5) / 0x1p32; };
  std::array<LabelledPoint, 100> rows;
  int label = 0;
  for (LabelledPoint& row : rows) {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    const double angle = 2 * std::numbers::pi * uniform();
    const double centre = label == 1 ? 1.25 : -1.25;
    row = {centre + radius * std::cos(angle), centre + radius * std::sin(angle), label};
    label = 1 - label;
  }
  return as_tensors(rows);
}

}  // namespace examples
