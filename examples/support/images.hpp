// Labelled 28 x 28 images, as MNIST and Fashion-MNIST hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>

#include "xlogistic/core/xtensor.hpp"

namespace examples {

inline constexpr std::size_t image_side = 28;
inline constexpr std::size_t image_pixels = image_side * image_side;

struct Images {
  xt::xarray<std::uint8_t> pixels;  ///< One image in each row.
  xt::xarray<std::uint8_t> labels;
};

/// Reads the IDX files, gzipped or not, of one `part` of a set: "train" or "t10k".
Images read_idx_images(const std::filesystem::path& folder, const std::string& part);

/// Reads rows of a label from 0 to 9 and then 784 pixels from 0 to 255.
Images read_csv_images(const std::filesystem::path& file);

}  // namespace examples
