// Points in the plane, each of class 0 or 1.
#pragma once

#include <filesystem>

#include "xlogistic/core/xtensor.hpp"

namespace examples {

struct LabelledPoints {
  xt::xtensor<double, 2> features;  ///< One point in each row.
  xt::xtensor<int, 1> labels;
};

/// Reads rows of two features and then a label, as in testSet.txt.
LabelledPoints read_points(const std::filesystem::path& file);

/// A hundred points in two normal clouds that overlap a little; the same ones on every run.
LabelledPoints two_clouds();

}  // namespace examples
