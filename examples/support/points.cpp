#include "support/points.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <random>
#include <span>
#include <stdexcept>
#include <vector>

#include "xlogistic/io/read_data.hpp"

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
  const xlogistic::Dataset data = xlogistic::read_data(file);
  if (data.X.columns() != 2 || data.classes.size() != 2 || data.rows_dropped > 0)
    throw std::runtime_error(file.string() + ": each row must have two features and one of two labels");
  std::vector<LabelledPoint> rows;
  for (std::size_t i = 0; i < data.y.size(); ++i)
    rows.push_back({data.X(i, 0), data.X(i, 1), data.y[i] == data.classes[1] ? 1 : 0});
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
