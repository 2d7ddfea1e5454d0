#include "support/images.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>
#include <vector>

#include "support/number_rows.hpp"
#include "support/scale.hpp"
#include "xlogistic/io/idx.hpp"

namespace examples {
namespace {

/// Some copies of MNIST spell "train-images-idx3-ubyte" as "train-images.idx3-ubyte".
std::filesystem::path find_idx_file(const std::filesystem::path& folder, const std::string& stem,
                                    const std::string& format) {
  const std::string usual = stem + '-' + format;
  const std::string dotted = stem + '.' + format;
  for (const std::string& name : {usual, usual + ".gz", dotted, dotted + ".gz"}) {
    if (std::filesystem::is_regular_file(folder / name)) return folder / name;
  }
  throw std::runtime_error(folder.string() + " holds no " + usual + ", gzipped or not");
}

std::uint8_t whole_number(std::span<const double> row, std::size_t field, int largest) {
  const double value = row[field];
  if (value < 0 || value > largest || value != std::floor(value)) {
    throw std::invalid_argument("field " + std::to_string(field + 1) + " is " + format_number(value, 12) +
                                ", not a whole number from 0 to " + std::to_string(largest));
  }
  return static_cast<std::uint8_t>(value);
}

}  // namespace

Images read_idx_images(const std::filesystem::path& folder, const std::string& part) {
  const std::filesystem::path image_file = find_idx_file(folder, part + "-images", "idx3-ubyte");
  const std::filesystem::path label_file = find_idx_file(folder, part + "-labels", "idx1-ubyte");
  Images images{xlogistic::read_idx(image_file), xlogistic::read_idx(label_file)};
  const std::size_t count = images.pixels.shape(0);
  if (images.pixels.size() != count * image_pixels) {
    throw std::runtime_error(image_file.string() + ": the images are not 28 x 28");
  }
  if (images.labels.dimension() != 1 || images.labels.size() != count) {
    throw std::runtime_error(label_file.string() + ": expected one label for each of " + std::to_string(count) +
                             " images");
  }
  images.pixels.reshape({count, image_pixels});
  return images;
}

Images read_csv_images(const std::filesystem::path& file) {
  std::vector<std::uint8_t> pixels;
  std::vector<std::uint8_t> labels;
  read_number_rows(file, 1 + image_pixels, [&](std::span<const double> row) {
    labels.push_back(whole_number(row, 0, 9));
    for (std::size_t field = 1; field < row.size(); ++field) pixels.push_back(whole_number(row, field, 255));
  });
  Images images;
  images.pixels.resize({labels.size(), image_pixels});
  images.labels.resize({labels.size()});
  std::copy(pixels.begin(), pixels.end(), images.pixels.data());
  std::copy(labels.begin(), labels.end(), images.labels.data());
  return images;
}

}  // namespace examples
