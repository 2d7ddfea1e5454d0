#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/oracle.hpp"

namespace {

using namespace test;

std::size_t count_zeros(const Model& model) {
  return static_cast<std::size_t>(std::ranges::count(model.coefficients(), 0.0));
}

/// Holds the default fit, on both storages, to the optimum that the oracle confirms. Returns the dense one.
Model check_lasso(const Data& data, const xl::ModelOptions& options, const xl::FitOptions& fit = {}) {
  const double best = optimum(data, options, fit);
  Model model(options);
  const auto on = [&](const auto& x) {
    const xl::FitReport report = model.fit(x, data.y, fit);
    INFO(report.message);
    CHECK(report.converged());
    CHECK(Oracle(data, model, fit).objective() == near(best, 1e-6));
    CHECK(report.objective == near(best, 1e-6));
  };
  on(to_csr(data.x));
  on(data.x);
  return model;
}

TEST_CASE("the lasso on table A has a closed form") {
  // The slope's condition is (3/4 - p)/2 = l1, and the intercept keeps the two probabilities summing to 1.
  Model model({.l1 = 0.05});
  model.fit(table_a().x, table_a().y);
  CHECK(model.coefficients()(0, 0) == near(2 * std::log(0.65 / 0.35), 1e-6));
  Model stronger({.l1 = 0.126});
  CHECK(stronger.fit(table_a().x, table_a().y).converged());
  CHECK(stronger.coefficients()(0, 0) == 0);
}

TEST_CASE("elastic nets meet the optimality conditions") {
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    CAPTURE(seed);
    const std::size_t classes = 2 + seed % 3;
    const Data data =
        draw({.rows = 300, .columns = 30, .classes = classes, .seed = seed, .density = 0.5, .correlation = 0.8});
    std::vector<double> factors = uniforms(30, 0.5, 2, seed);
    factors[3] = seed % 2 == 0 ? 0 : 1;
    xl::FitOptions fit;
    if (seed % 4 < 2) fit.weights = uniforms(300, 0, 2, seed);
    if (seed % 5 < 2) fit.offsets = uniforms(300 * (classes == 2 ? 1 : classes), -1, 1, seed);
    const Model model = check_lasso(data,
                                    {.l1 = 0.02,
                                     .l2 = seed % 8 < 4 ? 0 : 0.05,
                                     .intercept = seed % 7 != 0,
                                     .standardize = seed % 5 == 3,
                                     .penalty_factors = factors},
                                    fit);
    CHECK(count_zeros(model) > 5);
    if (factors[3] == 0) CHECK(model.coefficients()(0, 3) != 0);
  }
}

TEST_CASE("duplicate, constant and unscaled columns") {
  for (const std::size_t classes : {2U, 4U}) {
    Data data = draw({.rows = 400, .columns = 8, .classes = classes, .signal = 2});
    data.x = with_column(data.x, [&](std::size_t i) { return data.x(i, 0); });
    data.x = with_column(data.x, [](std::size_t) { return 3.0; });
    transform_column(data.x, 1, 1e5, 1e7);
    transform_column(data.x, 2, 1e-4, 0);
    for (const double l1 : {1e-2, 1e-5}) CHECK(check_lasso(data, {.l1 = l1}).coefficients()(0, 9) == 0);
  }
}

TEST_CASE("far more columns than rows") {
  const Data data = draw({.rows = 40, .columns = 3000, .correlation = 0.9, .signal = 5});
  CHECK(count_zeros(check_lasso(data, {.l1 = 0.002})) >= 3000 - 40);
  CHECK(count_zeros(check_lasso(data, {.l1 = 0.001, .l2 = 0.5})) < 3000 - 400);
}

TEST_CASE("large sparse working sets") {
  for (const std::size_t classes : {2U, 3U}) {
    const Data data = draw({.rows = 1500, .columns = 1500, .classes = classes, .density = 0.01, .signal = 4});
    CHECK(count_zeros(check_lasso(data, {.l1 = 3e-4})) > 300);
  }
}

TEST_CASE("L-BFGS keeps to its orthant, also off centre and within bounds") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Data data = draw({.rows = 400, .columns = 40, .classes = 2 + seed % 3, .seed = seed, .signal = 2});
    transform_column(data.x, 0, 10, 300);
    xl::ModelOptions options{.l1 = 0.01, .intercept = seed % 4 != 0};
    if (seed % 2 == 1) options.lower_bounds = {-0.1};
    Model model(options);
    CHECK(model.fit(data.x, data.y, xl::Lbfgs{}).converged());
    CHECK(gap(data, model) < 1e-6);
    CHECK(count_zeros(model) > 0);
  }
}

TEST_CASE("bounds hold, and are met exactly") {
  for (const std::size_t classes : {2U, 3U}) {
    const Data data = draw({.rows = 300, .columns = 10, .classes = classes, .signal = 2});
    for (const double l1 : {0.0, 0.005}) {
      const Model boxed = check_lasso(data, {.l1 = l1, .lower_bounds = {-0.1}, .upper_bounds = {0.3}});
      CHECK(std::ranges::min(boxed.coefficients()) == -0.1);
      CHECK(std::ranges::max(boxed.coefficients()) == 0.3);
      CHECK(std::ranges::min(check_lasso(data, {.l1 = l1, .l2 = 0.01, .lower_bounds = {0.2}}).coefficients()) == 0.2);
    }
  }
  CHECK(Model({.lower_bounds = {0}}).fit(table_q().x, table_q().y).status == xl::Status::separated);
  CHECK(check_lasso(table_q(), {.upper_bounds = {5}}).coefficients()(0, 0) == 5);
}

void check_path(const Data& data, const xl::Path<double>& path, const xl::FitOptions& fit = {}) {
  CHECK(path.converged());
  for (std::size_t i = 0; i < path.size(); i += 3) {
    CAPTURE(i);
    CHECK(gap(data, path.model(i), fit) < 1e-5);
  }
}

TEST_CASE("a path on a column with hundreds of levels leaves its matrix, and stays optimal") {
  Data data = draw({.rows = 2400, .columns = 1});
  data.x = xt::zeros<double>({2400, 800});
  for (std::size_t i = 0; i < 2400; ++i) data.x(i, i % 800) = 1;
  const auto path = xl::fit_path(to_csr(data.x), data.y, {.count = 4});
  CHECK(path.report(3).solver.starts_with("L-BFGS"));
  check_path(data, path);
}

TEST_CASE("a path starts where everything is just zero, and every point is optimal") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    const std::size_t classes = 2 + seed % 2;
    const std::size_t columns = seed < 4 ? 20 : 400;
    Data data = draw({.rows = 90,
                      .columns = columns,
                      .classes = classes,
                      .seed = seed,
                      .density = 0.6,
                      .correlation = 0.8,
                      .signal = 3});
    transform_column(data.x, 2, 1, 1e5);
    std::vector<double> factors(columns, 1);
    factors[1] = seed % 3 == 0 ? 0 : 2;
    const xl::PathOptions options{
        .l1_ratio = seed % 4 < 2 ? 1 : 0.4, .count = 40, .standardize = seed % 3 == 1, .penalty_factors = factors};
    xl::FitOptions fit;
    if (seed % 4 == 1) fit = {.weights = uniforms(90, 0, 2, seed), .offsets = uniforms(90 * classes, -1, 1, seed)};
    const auto path =
        seed % 3 == 2 ? xl::fit_path(to_csr(data.x), data.y, options, fit) : xl::fit_path(data.x, data.y, options, fit);
    REQUIRE(path.size() == 40);
    CHECK(path.strengths().back() == near(0.01 * path.strengths().front(), 1e-12));
    const std::size_t unpenalised = factors[1] == 0 ? path.model(0).intercepts().size() : 0;
    CHECK(path.nonzeros(0) <= unpenalised);
    Model below(options.at(0.99 * path.strengths().front()));
    below.fit(data.x, data.y, xl::Automatic{.tolerance = 1e-12}, fit);
    CHECK(below.coefficients().size() - count_zeros(below) > path.nonzeros(0));
    check_path(data, path, fit);
  }
}

TEST_CASE("paths stay optimal on nearly collinear and on heavy-tailed columns") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const bool is_collinear = seed % 4 != 0;
    Data data = draw({.rows = 300,
                      .columns = 5,
                      .seed = seed,
                      .correlation = is_collinear ? 0.998 : 0,
                      .signal = is_collinear ? 0.0 : 2});
    if (!is_collinear) data.x = xt::exp(2 * data.x);
    for (std::size_t j = 0; j < 5; ++j) transform_column(data.x, j, std::pow(10, uniforms(5, -1, 1, seed)[j]), 0);
    check_path(data, xl::fit_path(data.x, data.y, {.count = is_collinear ? 100U : 12U}));
  }
}

TEST_CASE("beside unpenalised columns and offsets, the largest strength leaves exact zeros when it is given back") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Data data = draw({.rows = 100, .columns = 10, .seed = seed});
    std::vector<double> factors(10, 1);
    factors[0] = static_cast<double>(seed % 2);
    xl::PathOptions options{.count = 2, .penalty_factors = factors};
    const xl::FitOptions fit{.offsets = uniforms(100, -2, 2, seed)};
    options.strengths = xl::fit_path(data.x, data.y, options, fit).strengths();
    CHECK(xl::fit_path(data.x, data.y, options, fit).nonzeros(0) == 1 - seed % 2);
  }
}

TEST_CASE("a ridge path, and given strengths in any order") {
  const Data data = draw({.rows = 200, .columns = 100});
  check_path(data, xl::fit_path(data.x, data.y, {.l1_ratio = 0, .count = 10}));
  const std::vector<double> strengths{0.01, 5, 0.001, 0.05};
  const auto path = xl::fit_path(data.x, data.y, {.strengths = strengths});
  CHECK(path.strengths() == strengths);
  CHECK(path.nonzeros(1) == 0);
  CHECK(path.nonzeros(2) > path.nonzeros(0));
  CHECK(path.model(3).options().l1 == 0.05);
  check_path(data, path);
  CHECK_REFUSED("no number 4", path.model(4));
  CHECK_REFUSED("l1_ratio", xl::fit_path(data.x, data.y, {.l1_ratio = 2}));
  CHECK_REFUSED("each strength", xl::fit_path(data.x, data.y, {.strengths = {0.1, -1}}));

  const auto stopped =
      xl::fit_path(data.x, data.y, {}, {.progress = [](const xl::Progress& p) { return p.iteration < 3; }});
  CHECK(stopped.report(2).converged());
  CHECK_REFUSED("cancelled", stopped.model(3));
}

TEST_CASE("the limit on iterations holds for all the methods of a fit together") {
  const Data data = draw({.rows = 2000, .columns = 600});
  const xl::FitReport report = Model({.l1 = 1e-4}).fit(data.x, data.y, xl::ProximalNewton{.iterations = 2});
  CHECK(report.iterations == 2);
  CHECK(report.status == xl::Status::iteration_limit);
}

TEST_CASE("a path reports constant and aliased columns as a fit does") {
  Data data = draw({.columns = 3});
  data.x = with_column(data.x, [](std::size_t /*row*/) { return 5.0; });
  data.x = with_column(data.x, [&](std::size_t i) { return data.x(i, 0); });
  const auto path = xl::fit_path(data.x, data.y, {.count = 3, .penalty_factors = {0, 1, 1, 1, 0}});
  for (std::size_t i = 0; i < path.size(); ++i) {
    CHECK(path.report(i).constant_columns == std::vector<std::size_t>{3});
    CHECK(path.report(i).aliased_columns == std::vector<std::size_t>{4});
    CHECK(path.report(i).message.find("Aliased") != std::string::npos);
  }
}

TEST_CASE("a path on columns with no effect is the null model throughout") {
  const auto path = xl::fit_path(table_a().x, std::vector{0, 1, 0, 1, 0, 1, 0, 1}, {.count = 3});
  CHECK(path.converged());
  CHECK(path.nonzeros(2) == 0);
}

}  // namespace
