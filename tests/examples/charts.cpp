#include <array>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include "support/chart.hpp"
#include "support/heat_map.hpp"
#include "support/scale.hpp"

namespace chart_tests {

using examples::Chart;
using examples::Scale;

std::string drawn(const Chart& chart) { return examples::draw_charts(std::array{chart}).document(); }

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

std::string tick_labels(const std::vector<double>& values, bool logarithmic) {
  std::string labels;
  for (const examples::Tick& tick : Scale(values, logarithmic).ticks()) labels += tick.label + ' ';
  return labels;
}

TEST_CASE("ticks are round numbers") {
  CHECK(tick_labels({0, 500}, false) == "0 100 200 300 400 500 ");
  CHECK(tick_labels({-0.1, 0.4}, false) == "-0.1 0 0.1 0.2 0.3 0.4 ");
  CHECK(tick_labels({0.001, 0, 10}, true) == "0.001 0.01 0.1 1 10 ");
  CHECK(tick_labels({2, 6}, true) == "2 3 4 5 6 ");
}

TEST_CASE("a single value lies in the middle of its scale") {
  CHECK(Scale(std::array{7.0}, false).fraction(7) == doctest::Approx(0.5));
}

TEST_CASE("every piece of a user's text is escaped") {
  const std::string text = "a<b & 'c'\x01";
  const std::string svg = drawn({.title = text,
                                 .x = {text},
                                 .y = {text},
                                 .series = {{.label = text, .points = {{0, 0}, {1, 1}}}},
                                 .markers = {{.x = 0.5, .label = text}}});
  CHECK(occurrences(svg, ">a&lt;b &amp; &apos;c&apos; <") == 5);
}

TEST_CASE("a point that cannot be shown breaks the line") {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::string svg =
      drawn({.x = {.logarithmic = true},
             .series = {{.points = {{0, 1}, {1, 1}, {2, 2}, {3, nan}, {4, 1}, {5, 2}}, .colour = "teal"}}});
  CHECK(occurrences(svg, "teal") == 2);
  CHECK(occurrences(svg, "nan") + occurrences(svg, "inf") == 0);
}

TEST_CASE("each point has an error bar, or none has") {
  Chart chart{.series = {{.points = {{0, 1}, {1, 2}}, .colour = "teal", .errors = {0.5, 0.5}}}};
  CHECK(occurrences(drawn(chart), "teal") == 1 + 2 * 3);  // the line, and two bars with two caps each
  chart.series[0].errors.pop_back();
  CHECK_THROWS_AS(drawn(chart), std::invalid_argument);
}

TEST_CASE("a heat map is red above zero and blue below") {
  const std::string svg = examples::draw_heat_map(std::array{2.0, 2.0, -2.0, 1.0}, 2, "", "").document();
  // The key holds each full colour once more.
  CHECK(occurrences(svg, "rgb(178,24,43)") == 3);
  CHECK(occurrences(svg, "rgb(33,102,172)") == 2);
}

}  // namespace chart_tests
