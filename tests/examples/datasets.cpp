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

TEST_CASE("points are read from text as people save it") {
  for (const std::string text : {
           "-1.5\t2\t0\n3\t4\t1\n",
           "-1.5,2,0\r\n3,4,1",
           "-1.5;2;0;;\r;;;;\r3;4;1;;\r",
           "  -1.5   2 0\n\n  +3  4e0 1.0 \n",
           "\xEF\xBB\xBF-1.5, 2, 0\n3, 4, 1\n",
           "Title\n# comment 1\nx1,x2,label\n\"-1.5\",\"2\",\"0\"\n3,4,1\n",
       }) {
    CAPTURE(text);
    const auto [features, labels] = points(text);
    CHECK((features == xt::xtensor<double, 2>{{-1.5, 2}, {3, 4}}));
    CHECK((labels == xt::xtensor<int, 1>{0, 1}));
  }
}

TEST_CASE("a fault in a file of points is named with its line") {
  CHECK_THROWS_WITH(points("1,2,0\r\n\r\n1,2\r\n"), Contains("line 3: expected 3 fields, found 2"));
  CHECK_THROWS_WITH(points("1,5;2,5;0\n"), Contains("line 1: field 1 is '1,5'"));
  CHECK_THROWS_WITH(points("1\t\t0\n"), Contains("field 2 is ''"));
  CHECK_THROWS_WITH(points("\t1\t2\t0\n"), Contains("found 4"));
  CHECK_THROWS_WITH(points("NA,2,0\n1,2,1\n"), Contains("line 1: field 1 is 'NA'"));
  CHECK_THROWS_WITH(points("1,2,0\nx1,x2,label\n"), Contains("line 2: field 1 is 'x1'"));
  CHECK_THROWS_WITH(points("#N/A,2,0\n1,2,1\n"), Contains("line 1: field 1 is '#N/A'"));
  CHECK_THROWS_WITH(points("1e999,2,0\n"), Contains("not a finite number"));
  CHECK_THROWS_WITH(points("1,2,0.5\n"), Contains("is 0.5, not 0 or 1"));
  CHECK_THROWS_WITH(points("x1,x2,label\n"), Contains("no rows"));
  CHECK_THROWS_WITH(points(std::string("1\0,\0", 4)), Contains("not UTF-8"));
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
  CHECK_THROWS_WITH(images(image_row("7", "256")), Contains("field 785 is 256"));
  CHECK_THROWS_WITH(images(image_row("7", "0.5")), Contains("field 785 is 0.5"));
  CHECK_THROWS_WITH(images(image_row("-1", "0")), Contains("field 1 is -1"));
}

}  // namespace dataset_tests
