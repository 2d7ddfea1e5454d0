// Published fits to public data.

#include <cmath>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace {

using namespace test;

double indicator(bool condition) { return condition ? 1 : 0; }

/// The published figures are rounded to `rounding`.
void check_estimates(const Data& data, const std::vector<double>& published, double deviance, double rounding) {
  Model model;
  const auto check = [&](const xl::FitReport& report) {
    CHECK(report.converged());
    CHECK(std::abs(model.intercepts()(0) - published[0]) < rounding);
    CHECK(distance(model.coefficients(), std::span(published).subspan(1)) < rounding);
    CHECK(2 * static_cast<double>(data.rows()) * report.objective == near(deviance, 1e-8));
  };
  check(model.fit(data.x, data.y));
  check(model.fit(data.x, data.y, xl::Lbfgs{}));
  check(model.fit(to_csr(data.x), data.y));
}

TEST_SUITE("public data") {
  TEST_CASE("admissions match R's glm") {
    const Data data = read_table("tables/binary.csv", 1, [](const Words& row) {
      return std::vector{std::stod(row[0]),        std::stod(row[1]),        std::stod(row[2]),
                         indicator(row[3] == "2"), indicator(row[3] == "3"), indicator(row[3] == "4")};
    });
    check_estimates(data, {-3.9899791, 0.00226443, 0.8040375, -0.6754429, -1.3402039, -1.5514637}, 458.5174925, 1e-7);
  }

  TEST_CASE("South African heart disease matches R's glm") {
    const Data data = read_table("tables/SAheart.csv", 1, [](const Words& row) {
      return std::vector{
          std::stod(row[10]), std::stod(row[1]), std::stod(row[2]), std::stod(row[3]), indicator(row[5] == "Present"),
          std::stod(row[7]),  std::stod(row[8]), std::stod(row[9])};
    });
    check_estimates(data, {-4.1295997, 0.0057607, 0.0795256, 0.1847793, 0.9391855, -0.0345434, 0.0006065, 0.0425412},
                    483.174032, 1e-7);
  }

  TEST_CASE("party identification, seven classes, matches Stata") {
    const Data data = read_table("tables/anes96.csv", 1, [](const Words& row) {
      return std::vector{std::stod(row[5]), std::log(std::stod(row[0]) + 0.1),
                         std::stod(row[2]), std::stod(row[6]),
                         std::stod(row[7]), std::stod(row[8])};
    });
    Model model;
    CHECK(model.fit(data.x, data.y).objective * 944 == near(1461.922747, 1e-9));
    const Table& w = model.coefficients();
    CHECK(model.intercepts()(6) - model.intercepts()(0) == near(-12.105751, 2e-7));
    CHECK(distance(xt::row(w, 6) - xt::row(w, 0), {-0.140881, 2.070080, -0.009433, 0.321926, 0.108894}) < 1e-6);
  }

  TEST_CASE("wdbc is separated") {
    const Data data = read_table("tables/wdbc.data", 0, [](const Words& row) {
      std::vector<double> values{indicator(row[1] == "M")};
      for (std::size_t j = 2; j < row.size(); ++j) values.push_back(std::stod(row[j]));
      return values;
    });
    Model model;
    for (const xl::FitReport& report : {model.fit(data.x, data.y, xl::Lbfgs{}), model.fit(data.x, data.y)}) {
      CHECK(report.status == xl::Status::separated);
      CHECK(report.iterations < 100);
    }
    CHECK(model.accuracy(data.x, data.y) == 1);
  }

  TEST_CASE("imdb is separated") {
    std::vector<double> values;
    std::vector<int> indices;
    std::vector<int> offsets{0};
    std::vector<int> y;
    for (const Words& row : read_words("sparse/imdb.svm.gz", 0)) {
      y.push_back(std::stoi(row[0]));
      for (std::size_t p = 1; p < row.size(); p += 2) {
        indices.push_back(std::stoi(row[p]) - 1);
        values.push_back(std::stod(row[p + 1]));
      }
      offsets.push_back(static_cast<int>(values.size()));
    }
    const xl::CsrView<double> x(y.size(), 74'851, values, indices, offsets);
    Model model;
    const xl::FitReport report = model.fit(x, y);
    CHECK(report.status == xl::Status::separated);
    CHECK(report.passes < 150);
    CHECK(model.accuracy(x, y) > 0.99);
  }
}

}  // namespace
