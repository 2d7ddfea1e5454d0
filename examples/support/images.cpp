#include "support/images.hpp"

#include <cmath>
#include <stdexcept>

#include "support/scale.hpp"
#include "xlogistic/io/read_array.hpp"
#include "xlogistic/io/read_data.hpp"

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

/// `row` and `column` count from 1.
std::uint8_t as_byte(double value, int largest, const std::filesystem::path& file, std::size_t row,
                     std::size_t column) {
  if (value < 0 || value > largest || value != std::floor(value)) {
    throw std::runtime_error(file.string() + ": column " + std::to_string(column) + " of image " + std::to_string(row) +
                             " is " + format_number(value, 12) + ", not a whole number from 0 to " +
                             std::to_string(largest));
  }
  return static_cast<std::uint8_t>(value);
}

}  // namespace

Images read_idx_images(const std::filesystem::path& folder, const std::string& part) {
  const std::filesystem::path image_file = find_idx_file(folder, part + "-images", "idx3-ubyte");
  const std::filesystem::path label_file = find_idx_file(folder, part + "-labels", "idx1-ubyte");
  Images images{xlogistic::read_array<std::uint8_t>(image_file), xlogistic::read_array<std::uint8_t>(label_file)};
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
  const xlogistic::Dataset data = xlogistic::read_data(file, {.label = "1"});
  if (data.X.columns() != image_pixels || data.rows_dropped > 0 || !data.encoding.class_names.empty())
    throw std::runtime_error(file.string() + ": each row must have a digit and then 784 pixels");
  const auto pixels = data.X.dense();
  Images images;
  images.pixels.resize({data.y.size(), image_pixels});
  images.labels.resize({data.y.size()});
  for (std::size_t i = 0; i < data.y.size(); ++i) {
    images.labels(i) = as_byte(static_cast<double>(data.y[i]), 9, file, i + 1, 1);
    for (std::size_t j = 0; j < image_pixels; ++j) images.pixels(i, j) = as_byte(pixels(i, j), 255, file, i + 1, j + 2);
  }
  return images;
}

}  // namespace examples
