#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <doctest/doctest.h>

#include "support/chart.hpp"
#include "support/heat_map.hpp"
#include "support/report_page.hpp"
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
  CHECK(tick_labels({0.1, 4}, true) == "0.1 0.2 0.5 1 2 ");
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

TEST_CASE("a long name loses its middle, and no character is split") {
  CHECK(examples::shortened("größe", 5) == "größe");
  CHECK(examples::shortened("äöü and then äöü", 6) == "äöü…öü");
}

using examples::Report;
using examples::report_page;

TEST_CASE("a report shows each term's figures, and says which are withheld") {
  const double inf = std::numeric_limits<double>::infinity();
  const std::string page = report_page(
      {.terms = {{.name = "start", .is_intercept = true, .estimate = -1},
                 {.name = "dose", .estimate = std::log(2), .std_error = 0.25, .lower = 0, .upper = std::log(4)},
                 {.name = "cure", .estimate = inf, .lower = 1e5, .upper = inf},
                 {.name = "copy", .note = "aliased"}}});
  CHECK(occurrences(page, "<td>0.6931</td><td>0.25</td><td>0 to 1.386</td><td>2</td><td>1 to 4</td>") == 1);
  CHECK(occurrences(page, "<td>∞</td><td>–</td><td>1e+05 to ∞</td><td>∞</td><td>&gt; 1e+300 to ∞</td>") == 1);
  CHECK(occurrences(page, "<small>aliased</small></th><td>–</td>") == 1);
  CHECK(occurrences(page, "<th>p</th>") == 0);
  // The plot has a row for dose and cure, and a dot only for dose.
  CHECK(occurrences(page, "dose</text>") + occurrences(page, "cure</text>") == 2);
  CHECK(occurrences(page, "start</text>") + occurrences(page, "copy</text>") == 0);
  CHECK(occurrences(page, "<circle") == 1);
  CHECK(occurrences(page, "nan") + occurrences(page, "inf") == 0);
}

TEST_CASE("every piece of a user's text stays text in a report") {
  const std::string text = "<script>'";
  const std::string page =
      report_page({.title = text,
                   .warnings = {text},
                   .facts = {{text, text}},
                   .terms = {{.name = text, .group = text, .estimate = 1, .note = text}},
                   .curves = {{.class_name = text}},
                   .validation = {.strengths = {1}, .score_name = text, .scores = {1}, .paths = {{text, {1}}}}});
  CHECK(occurrences(page, "<script") == 0);
  CHECK(occurrences(page, "&lt;script&gt;&apos;") == 14);
  CHECK(occurrences(page, " id=") == 0);
}

TEST_CASE("a report on many rows and terms is small, and says what it leaves out") {
  Report report{.terms_left_out = 5, .curves = {{}}};
  for (int j = 0; j < 1000; ++j)
    report.terms.push_back({.name = "x" + std::to_string(j), .estimate = j % 2 == 0 ? j : -j});
  for (int i = 0; i <= 200'000; ++i) {
    report.curves[0].false_positive_rates.push_back(i / 2e5);
    report.curves[0].true_positive_rates.push_back(std::sqrt(i / 2e5));
  }
  const std::string page = report_page(report);
  CHECK(page.size() < 100'000);
  CHECK(occurrences(page, "120 of 1005 terms") == 1);
  CHECK(occurrences(page, "<bdi>x880<") == 1);
  CHECK(occurrences(page, "<bdi>x879<") == 0);
  CHECK(occurrences(page, "(in-sample)") == 2);
  report.rows = examples::ScoredOn::held_out_rows;
  CHECK(occurrences(report_page(report), "(held out)") == 2);
  report.curves[0].true_positive_rates.pop_back();
  CHECK_THROWS_AS(report_page(report), std::invalid_argument);
}

}  // namespace chart_tests
