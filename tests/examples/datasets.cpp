#include <cstddef>
#include <string>

#include <doctest/doctest.h>

#include "io/temporary_file.hpp"
#include "support/images.hpp"
#include "support/points.hpp"

namespace dataset_tests {

using doctest::Contains;

examples::LabelledPoints points(const std::string& text) { return examples::read_points(TemporaryFile(text).path()); }

examples::Images images(const std::string& text) { return examples::read_csv_images(TemporaryFile(text).path()); }

/// An image that is black but for its last pixel.
std::string image_row(const std::string& label, const std::string& last_pixel) {
  std::string row = label;
  for (std::size_t i = 1; i < examples::image_pixels; ++i) row += ",0";
  return row + ',' + last_pixel + '\n';
}

TEST_CASE("the larger of a file's two labels is class 1") {
  const auto [features, labels] = points("x1;x2;label\n-1,5;2;yes\n3;4;no\n");
  CHECK((features == xt::xtensor<double, 2>{{-1.5, 2}, {3, 4}}));
  CHECK((labels == xt::xtensor<int, 1>{1, 0}));
}

TEST_CASE("a table that is not of points is refused") {
  for (const char* text : {"1,2,3,0\n1,2,4,1\n", "1,2,0\n1,3,1\n1,4,2\n", "1,2,0\n1,3,1\nNA,4,1\n"})
    CHECK_THROWS_WITH(points(text), Contains("two features and one of two labels"));
}

TEST_CASE("an image in CSV is a label and then its pixels") {
  const auto [pixels, labels] = images(image_row("7", "255") + image_row("0", "3"));
  REQUIRE(pixels.size() == 2 * examples::image_pixels);
  CHECK(pixels(0, 783) == 255);
  CHECK(pixels(1, 783) == 3);
  CHECK(labels(0) == 7);
  CHECK(labels(1) == 0);
}

TEST_CASE("a pixel or label out of range is refused, never rounded") {
  CHECK_THROWS_WITH(images(image_row("7", "256")), Contains("column 785 of image 1 is 256"));
  CHECK_THROWS_WITH(images(image_row("7", "0.5")), Contains("column 785 of image 1 is 0.5"));
  CHECK_THROWS_WITH(images(image_row("-1", "0")), Contains("column 1 of image 1 is -1"));
}

}  // namespace dataset_tests
