// Columns that are nearly, but not exactly, combinations of earlier ones. Polynomials in calendar year are the classic.

#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "support/data.hpp"
#include "support/ranks.hpp"
#include "support/terms.hpp"

namespace {

using namespace test;
using Columns = std::vector<std::size_t>;

/// Powers of the year, with a row for the non-events and one for the events among 200 people in each year.
struct Years {
  Years(const std::vector<double>& events, double first, double step, std::size_t degree)
      : data{Table::from_shape({2 * events.size(), degree}), Labels::from_shape({2 * events.size()})} {
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const std::size_t number = i / 2;
      const double year = first + step * static_cast<double>(number);
      for (std::size_t j = 0; j < degree; ++j) data.x(i, j) = j == 0 ? year : year * data.x(i, j - 1);
      data.y(i) = static_cast<int>(i % 2);
      counts.push_back(i % 2 == 1 ? events[number] : 200 - events[number]);
    }
  }

  [[nodiscard]] xl::Summary summary(bool sparse, const xl::SummaryOptions& options = {}) const {
    return sparse ? xl::summarize(to_csr(data.x), data.y, options, {.weights = counts})
                  : xl::summarize(data.x, data.y, options, {.weights = counts});
  }

  Data data;
  std::vector<double> counts;
};

Years decade(std::size_t degree) { return {{54, 96, 118, 122, 114, 100, 86, 78, 82, 104, 146}, 2010, 1, degree}; }

// From R 4.5's glm on powers of (year - 2015), carried over to the raw powers by the binomial theorem.
constexpr double cubic_deviance = 2920.88453543582;
const std::vector<double> cubic{-164043658.827048, 244234.338937254, -121.208258457913, 0.0200509939549897};
const std::vector<double> cubic_errors{15666175.2634624, 23324.38447833, 11.5753897532247, 0.00191486990994711};

void check_relatively(const std::vector<double>& found, const std::vector<double>& expected, double tolerance) {
  REQUIRE(found.size() >= expected.size());
  for (std::size_t t = 0; t < expected.size(); ++t) CHECK(found[t] == near(expected[t], tolerance));
}

TEST_CASE("a cubic in calendar year has R's estimates, errors, profile interval and inflation factors") {
  for (const bool sparse : {false, true}) {
    const xl::Summary summary = decade(3).summary(sparse, {.profile = true, .diagnostics = true});
    CHECK(summary.report.converged());
    CHECK(summary.deviance() == near(cubic_deviance, 1e-8));
    check_relatively(estimates(summary), cubic, 1e-6);
    check_relatively(errors(summary), cubic_errors, 1e-6);
    check_relatively(summary.variance_inflation, {2674586850882.62, 10698376182847.5, 2674604822862.79}, 1e-5);
    const std::vector<double> limits = profile_limits(summary);
    check_relatively({limits[6], limits[7]}, {0.0163216228441974, 0.0238302361776367}, 1e-6);
    // The estimates are correlated to within 1e-12, so each interval is the cube's in proportion.
    check_relatively({limits[2], limits[3]}, {limits[6] * cubic[1] / cubic[3], limits[7] * cubic[1] / cubic[3]}, 1e-5);
  }
}

TEST_CASE("a quartic in calendar year fits, and what follows from it exactly is aliased") {
  Years years = decade(4);
  const Table powers = years.data.x;
  years.data.x = with_column(powers, [&](std::size_t i) { return std::pow(powers(i, 0) - 2015, 3); });
  years.data.x = with_column(years.data.x, [&](std::size_t i) { return powers(i, 2) / 7 - powers(i, 1); });
  for (const bool sparse : {false, true}) {
    const xl::Summary summary = years.summary(sparse);
    CHECK(summary.report.aliased_columns == Columns{4, 5});
    CHECK(summary.model.coefficients()(0, 4) == 0);
    CHECK(summary.deviance() == near(cubic_deviance, 1e-6));  // the counts have no quartic part
    check_relatively(errors(summary),
                     {11933142375.1345, 23688682.2913193, 17634.2853552872, 5.83434248281918, 0.000723863792628122},
                     1e-3);
  }
}

TEST_CASE("a saturated quartic has the fourth difference of the log-odds, with a half added to each cell by Firth") {
  const std::vector<double> events{30, 120, 70, 150, 20};
  const double differences[] = {1, -4, 6, -4, 1};
  for (const bool firth : {false, true}) {
    const double half = firth ? 0.5 : 0;
    double expected = 0;
    for (std::size_t n = 0; n < 5; ++n)
      expected += differences[n] * std::log((events[n] + half) / (200 - events[n] + half)) / (24 * 1e4);
    for (const bool sparse : {false, true}) {
      const xl::Summary summary = Years(events, 1980, 10, 4).summary(sparse, {.firth = firth, .profile = true});
      CHECK(summary.report.converged());
      CHECK(estimates(summary)[4] == near(expected, 1e-6));
      for (const xl::Term& term : summary.terms) CHECK(term.profile.has_value());
    }
  }
}

TEST_CASE("a cubic in calendar year fits in any units, from a warm start, and without an intercept") {
  for (const double scale : {1.0, 1e-9, 1e40}) {
    Years years = decade(3);
    years.data.x *= scale;
    Model model;
    const xl::FitOptions options{.weights = years.counts, .warm_start = true};
    CHECK(model.fit(years.data.x, years.data.y, options).converged());
    CHECK(model.fit(years.data.x, years.data.y, xl::Newton{}, options).iterations <= 1);
    CHECK(model.coefficients()(0, 2) * scale == near(cubic[3], 1e-5));
    Model bare({.intercept = false});
    const Table with_ones = with_column(years.data.x, [](std::size_t) { return 1.0; });
    CHECK(bare.fit(with_ones, years.data.y, options).converged());
    CHECK(bare.coefficients()(0, 3) == near(cubic[0], 1e-5));
  }
}

TEST_CASE("a path keeps an unpenalised cubic in calendar year") {
  const Years years = decade(3);
  const std::vector<double> noise = uniforms(years.data.rows(), -1, 1, 3);
  const Table x = with_column(years.data.x, [&](std::size_t i) { return noise[i]; });
  const xl::PathOptions options{.count = 5, .penalty_factors = {0, 0, 0, 1}, .tolerance = 1e-10};
  const auto path = xl::fit_path(x, years.data.y, options, {.weights = years.counts});
  CHECK(path.converged());
  CHECK(path.model(0).coefficients()(0, 2) == near(cubic[3], 1e-5));
  // The cube's coefficient does not depend on the year from which the powers are taken.
  Table centred = x;
  for (std::size_t i = 0; i < years.data.rows(); ++i) {
    for (std::size_t j = 0; j < 3; ++j) centred(i, j) = std::pow(x(i, 0) - 2015, static_cast<double>(j + 1));
  }
  const auto plain = xl::fit_path(centred, years.data.y, options, {.weights = years.counts});
  for (const std::size_t j : {2U, 3U})
    CHECK(path.model(4).coefficients()(0, j) == near(plain.model(4).coefficients()(0, j), 1e-4));
}

TEST_CASE("a team fits a cubic in calendar year, though no rank has enough years") {
  const Years years = decade(3);
  for (const bool sparse : {false, true}) {
    const auto fit_share = [&](const xl::Team& team) {
      std::vector<std::size_t> rows;
      std::vector<double> counts;
      for (std::size_t i = 22 * team.rank() / team.size(); i < 22 * (team.rank() + 1) / team.size(); ++i) {
        rows.push_back(i);
        counts.push_back(years.counts[i]);
      }
      const Data own = take_rows(years.data, rows);
      const xl::FitOptions fit{.weights = counts, .team = &team};
      const xl::Summary summary =
          sparse ? xl::summarize(to_csr(own.x), own.y, {}, fit) : xl::summarize(own.x, own.y, {}, fit);
      return std::to_string(estimates(summary)[3]) + " " + std::to_string(errors(summary)[3]);
    };
    for (const std::string& result : on_ranks(6, fit_share)) CHECK(result == "0.020051 0.001915");
  }
}

TEST_CASE("a column is aliased from about 1e-11 of its length, and above that its difference is fitted") {
  for (const std::size_t classes : {2U, 3U}) {
    const Data data = draw({.rows = 2000, .columns = 4, .classes = classes});
    const xl::Summary plain = xl::summarize(data.x, data.y);
    for (const double distance : {1e-4, 1e-7, 1e-10, 1e-12, 0.0}) {
      CAPTURE(distance);
      Table x = data.x;
      for (std::size_t i = 0; i < data.rows(); ++i) x(i, 3) = x(i, 0) - x(i, 2) / 3 + distance * x(i, 3);
      for (const xl::Summary& summary : {xl::summarize(x, data.y), xl::summarize(to_csr(x), data.y)}) {
        CHECK(summary.report.converged());
        CHECK(summary.report.aliased_columns == (distance < 1e-11 ? Columns{3} : Columns{}));
        if (distance < 1e-11) continue;
        CHECK(estimates(summary)[4] * distance == near(estimates(plain)[4], 1e-5));
        CHECK(errors(summary)[4] * distance == near(errors(plain)[4], 1e-5));
        CHECK(errors(summary)[2] == near(errors(plain)[2], 1e-5));
      }
    }
  }
}

}  // namespace
