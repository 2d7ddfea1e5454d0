// The default reaches the optimum on awkward shapes, whichever method it picks for them.

#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "support/oracle.hpp"

namespace {

using namespace test;

TEST_CASE("each method that the default can pick ends within its tolerance") {
  std::set<std::string> picked;
  const auto check = [&](const Recipe& recipe, const xl::ModelOptions& options) {
    const Data data = draw(recipe);
    Model model(options);
    const xl::FitReport report = recipe.density < 0.2 ? model.fit(to_csr(data.x), data.y) : model.fit(data.x, data.y);
    INFO(report.message, " ", recipe.rows, " x ", recipe.columns);
    CHECK(report.converged());
    CHECK(gap(data, model) < 1e-6);
    picked.insert(report.solver);
  };
  check({.rows = 300, .columns = 5}, {.l2 = 1e-3});
  check({.rows = 120'000, .columns = 20}, {.l2 = 1e-5});
  check({.rows = 4000, .columns = 120, .correlation = 0.9999}, {.l2 = 1e-9});
  check({.rows = 3000, .columns = 8, .classes = 25, .signal = 2}, {.l2 = 1e-4});
  check({.rows = 2500, .columns = 130, .classes = 8, .signal = 3}, {.l2 = 1e-3});
  check({.rows = 2000, .columns = 60, .signal = 40}, {.l2 = 1e-10});
  check({.rows = 100, .columns = 1500, .correlation = 0.9}, {.l2 = 1e-2});
  check({.rows = 1500, .columns = 1200, .density = 0.01, .signal = 3}, {.l2 = 1e-3});
  check({.rows = 600, .columns = 500, .classes = 3, .density = 0.02, .signal = 3}, {.l2 = 1e-4, .intercept = false});
  check({.rows = 400, .columns = 3000, .density = 0.005, .signal = 3}, {.l2 = 1e-2});
  CHECK(picked == std::set<std::string>{"Newton", "dual coordinate ascent", "L-BFGS with a diagonal Hessian",
                                        "L-BFGS with a sampled Hessian",
                                        "L-BFGS with a sampled Hessian for each class"});
}

TEST_CASE("dual coordinate ascent claims only what its gap proves, and hands over when it is slow") {
  std::set<std::string> picked;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    Data data = draw({.rows = 150, .columns = 900, .seed = seed, .density = 0.01, .signal = 3});
    if (seed % 3 == 0) data.x = with_column(data.x, [](std::size_t i) { return i % 7 == 0 ? 0.0 : 3.0; });
    std::vector<double> weights = uniforms(150, 0, 2, seed);
    weights[9] = 0;
    if (seed % 4 == 1) std::fill_n(weights.begin() + 20, 10, 300.0);
    const xl::FitOptions options{
        .weights = weights, .offsets = uniforms(150, -1, seed % 5 == 0 ? 30 : 1, seed + 1), .record_objective = true};
    Model model({.l2 = seed % 4 < 2 ? 6e-3 : 0.3, .intercept = seed % 2 == 0});
    Model exact = model;
    const double tolerance = seed < 12 ? 1e-6 : 1e-11;
    const xl::FitReport report = model.fit(to_csr(data.x), data.y, xl::Automatic{tolerance}, options);
    exact.fit(to_csr(data.x), data.y, xl::Lbfgs{.tolerance = 1e-14}, options);
    const Oracle best(data, exact, options);
    INFO("seed ", seed, ": ", report.message);
    CHECK(best.violation() < 1e-6);
    CHECK(report.converged());
    CHECK(report.objective == near(Oracle(data, model, options).objective(), 1e-12));
    CHECK(report.objective <= best.objective() * (1 + tolerance));
    CHECK(report.objective_history.size() == report.iterations + 1);
    picked.insert(report.solver);
  }
  CHECK(picked.contains("dual coordinate ascent"));
  CHECK(picked.contains("L-BFGS with a diagonal Hessian"));
}

TEST_CASE("a huge value in a row with no weight leaves dual coordinate ascent alone") {
  Data data = draw({.rows = 150, .columns = 900, .density = 0.01, .signal = 3});
  std::vector<double> weights(150, 1);
  weights[9] = 0;
  const double expected = Model({.l2 = 0.1}).fit(to_csr(data.x), data.y, {.weights = weights}).objective;
  data.x(9, 5) = 1e200;
  const xl::FitReport report = Model({.l2 = 0.1}).fit(to_csr(data.x), data.y, {.weights = weights});
  CHECK(report.solver == "dual coordinate ascent");
  CHECK(report.objective == near(expected, 1e-12));
}

TEST_CASE("the dual reports empty columns, leaves a constant one to the other solvers, and names a NaN") {
  Data data = draw({.rows = 150, .columns = 900, .density = 0.01, .signal = 3});
  for (const bool has_constant : {false, true}) {
    if (has_constant) data.x = with_column(data.x, [](std::size_t /*row*/) { return 0.5; });
    Model model({.l2 = 0.1});
    const xl::FitReport report = model.fit(to_csr(data.x), data.y);
    CHECK((report.solver == "dual coordinate ascent") != has_constant);
    CHECK(report.constant_columns == Model({.l2 = 0.1}).fit(data.x, data.y).constant_columns);
    REQUIRE(!report.constant_columns.empty());
    CHECK(model.coefficients()(0, report.constant_columns.back()) == 0);
    CHECK(gap(data, model) < 1e-6);
  }
  data.x(3, 900) = 0;
  data.x(77, 5) = std::numeric_limits<double>::quiet_NaN();
  CHECK_REFUSED("NaN at row 77, column 5", Model({.l2 = 0.1}).fit(to_csr(data.x), data.y));
}

TEST_CASE("a wild row with a little weight does not mislead the dual") {
  std::vector<double> weights(150, 1);
  weights[9] = 1e-9;
  // The whole fit is slow, and the dual would have ended by then.
  const xl::FitOptions options{.weights = weights,
                               .progress = [](const xl::Progress& now) { return now.iteration < 15; }};
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    Data data = draw({.rows = 150, .columns = 900, .seed = seed, .density = 0.01, .signal = 3});
    for (std::size_t j = 0; j < 900; ++j) data.x(9, j) *= 1e130;
    // All zeros already give ln 2.
    CHECK(Model({.l2 = 0.1, .intercept = false}).fit(to_csr(data.x), data.y, options).objective < 0.7);
  }
}

TEST_CASE("a ridge rules out separation, however large the values") {
  const Table x{{1e307}, {-1e307}, {2e307}, {-3e307}};
  CHECK(Model({.l2 = 0.1}).fit(x, std::vector{1, 0, 1, 0}).status != xl::Status::separated);
}

TEST_CASE("a fit that starts from a small sample ends at the optimum") {
  const Data data = draw({.rows = 36'000, .columns = 230, .signal = 6});
  Model model({.l2 = 1e-5});
  CHECK(model.fit(data.x, data.y).converged());
  Model exact = model;
  const double best = exact.fit(data.x, data.y, xl::Lbfgs{.tolerance = 1e-12}, {.warm_start = true}).objective;
  CHECK(Oracle(data, model, {}).objective() <= best * (1 + 1e-6));
}

TEST_CASE("columns that occur in one row only") {
  const Data data = draw({.rows = 100, .columns = 3000, .classes = 5, .density = 0.008, .signal = 3});
  std::vector<double> weights = uniforms(100, 0.5, 2, 1);
  weights[50] = 0;
  Model model({.l2 = 1e-3, .penalty_factors = uniforms(3000, 0.5, 2, 2)});
  const xl::FitReport report =
      model.fit(to_csr(data.x), data.y, xl::Automatic{.tolerance = 1e-13}, {.weights = weights});
  const Oracle oracle(data, model, {.weights = weights});
  CHECK(report.converged());
  CHECK(report.objective == near(oracle.objective(), 1e-12));
  CHECK(oracle.violation() < 1e-7);
}

TEST_CASE("Newton works past the size of its matrix") {
  const Data data = draw({.rows = 300, .columns = 4500, .density = 0.02});
  Model model({.l2 = 1e-3});
  CHECK(model.fit(to_csr(data.x), data.y, xl::Newton{.tolerance = 1e-10}).converged());
  CHECK(Oracle(data, model).violation() < 1e-6);
  CHECK(Model().fit(to_csr(data.x), data.y).status == xl::Status::separated);
}

TEST_CASE("a wide fit finds one rare level that separates") {
  // Every row occurs with both labels, so nothing else can separate.
  const Data half = draw({.rows = 150, .columns = 4200, .density = 0.002});
  std::vector<std::size_t> twice(301);
  for (std::size_t i = 0; i < twice.size(); ++i) twice[i] = i % 150;
  Data data = take_rows(half, twice);
  for (std::size_t i = 150; i < 300; ++i) data.y(i) = 1 - data.y(i);
  CHECK(Model().fit(to_csr(data.x), data.y).converged());
  const xl::FitReport report =
      Model().fit(to_csr(with_column(data.x, [](std::size_t i) { return i == 300 ? 1.0 : 0.0; })), data.y);
  CHECK(report.status == xl::Status::separated);
  CHECK(report.separating_columns == std::vector<std::size_t>{4200});
}

}  // namespace
