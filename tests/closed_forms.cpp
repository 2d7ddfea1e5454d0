// Small tables whose answers are known exactly. Each is a kind of fault reported against other libraries.

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/oracle.hpp"

namespace {

using namespace test;
using Columns = std::vector<std::size_t>;

/// Calls check(model, report) after a fit by each solver that needs no tuning, on dense and on sparse storage.
template <std::invocable<const Model&, const xl::FitReport&> Check>
void with_each_solver(const Data& data, const xl::ModelOptions& options, const xl::FitOptions& fit,
                      const Check& check) {
  const auto on = [&](const auto& x) {
    Model model(options);
    check(model, model.fit(x, data.y, fit));
    check(model, model.fit(x, data.y, xl::Newton{}, fit));
    check(model, model.fit(x, data.y, xl::Lbfgs{}, fit));
    check(model, model.fit(x, data.y, xl::ProximalNewton{}, fit));
  };
  on(data.x);
  on(to_csr(data.x));
}

void check_table_a(const Model& model, const xl::FitReport& report, const Table& x, double slope,
                   double digits = 1e-7) {
  INFO(report.message);
  CHECK(report.converged());
  CHECK(model.coefficients()(0, 0) == near(slope, 1e-7));
  CHECK(model.predict_proba(x)(0, 1) == near(0.25, digits));
  CHECK(model.predict_proba(x)(7, 1) == near(0.75, digits));
}

TEST_CASE("table A in any units") {
  for (const double scale : {1.0, 1e-6, 1e9, 1e120, -1e-200, 1e300}) {
    CAPTURE(scale);
    Data data = table_a();
    transform_column(data.x, 0, scale, 0);
    with_each_solver(data, {}, {}, [&](const Model& model, const xl::FitReport& report) {
      check_table_a(model, report, data.x, ln9 / scale);
      CHECK(model.intercepts()(0) == near(-ln3, 1e-7));
    });
  }
}

TEST_CASE("table A far off centre") {
  for (const double shift : {30.0, 400.0, 2020.0, 1.7e9}) {
    CAPTURE(shift);
    Data data = table_a();
    transform_column(data.x, 0, 1, shift);
    const auto check = [&](const Model& model, const xl::FitReport& report) {
      check_table_a(model, report, data.x, ln9, 1e-5);
    };
    with_each_solver(data, {}, {}, check);
    data.x = with_column(data.x, [](std::size_t) { return 1.0; });
    with_each_solver(data, {.intercept = false}, {}, check);
  }
  const xt::xtensor<float, 2> years = xt::cast<float>(table_a().x + 2020);
  xl::LogisticRegression<float> model;
  CHECK(model.fit(years, table_a().y).converged());
  CHECK(model.coefficients()(0, 0) == near(ln9, 1e-6));
  CHECK(model.predict_proba(years)(0, 1) == near(0.25, 1e-6));
}

TEST_CASE("a constant column gets 0 and is flagged") {
  const Data data{with_column(table_a().x, [](std::size_t) { return 5.0; }), table_a().y};
  with_each_solver(data, {}, {}, [&](const Model& model, const xl::FitReport& report) {
    check_table_a(model, report, data.x, ln9);
    CHECK(model.coefficients()(0, 1) == 0);
    CHECK(report.constant_columns == Columns{1});
    CHECK(report.message.find("column 1") != std::string::npos);
  });
}

TEST_CASE("without an intercept, a column of ones acts as one") {
  const Data data{with_column(table_a().x, [](std::size_t) { return 1.0; }), table_a().y};
  with_each_solver(data, {.intercept = false}, {}, [&](const Model& model, const xl::FitReport& report) {
    check_table_a(model, report, data.x, ln9);
    CHECK(model.coefficients()(0, 1) == near(-ln3, 1e-7));
    CHECK(model.intercepts()(0) == 0);
    CHECK(report.constant_columns.empty());
  });
}

TEST_CASE("the later of two aliased columns is named") {
  const Data a = table_a();
  const Data data{with_column(a.x, [&](std::size_t i) { return 1 - a.x(i, 0); }), a.y};
  with_each_solver(data, {}, {}, [&](const Model& model, const xl::FitReport& report) {
    check_table_a(model, report, data.x, ln9);
    CHECK(model.coefficients()(0, 1) == 0);
    CHECK(report.aliased_columns == Columns{1});
  });
}

TEST_CASE("with few rows, the columns after those that span them are aliased") {
  Data data = draw({.rows = 10, .columns = 60});
  const auto aliased = [&] { return Model().fit(data.x, data.y).aliased_columns; };
  Columns expected = xl::detail::all_indices(60);
  expected.erase(expected.begin(), expected.begin() + 9);
  CHECK(aliased() == expected);
  // Now the first 40 are multiples of one column, and it takes 8 more to span the rows.
  for (std::size_t p = 0; p < 400; ++p) data.x(p / 40, p % 40) = data.x(p / 40, 0) * static_cast<double>(1 + p % 40);
  expected = xl::detail::all_indices(60);
  std::erase_if(expected, [](std::size_t j) { return j == 0 || (j >= 40 && j < 48); });
  CHECK(aliased() == expected);
}

TEST_CASE("aliasing is found among many rows, and near-aliasing is not mistaken for it") {
  for (const std::size_t classes : {2U, 3U}) {
    Data data = draw({.rows = 3000, .columns = 5, .classes = classes});
    const std::vector<double> noise = uniforms(data.rows(), -1e-5, 1e-5, 2);
    data.x = with_column(data.x, [&](std::size_t i) { return data.x(i, 0) + noise[i]; });
    data.x = with_column(data.x, [&](std::size_t i) { return 0.1 * data.x(i, 1) - 7 * data.x(i, 3) + 2; });
    with_each_solver(data, {}, {}, [&](const Model& model, const xl::FitReport& report) {
      INFO(report.message);
      CHECK(report.converged());
      CHECK(report.aliased_columns == Columns{6});
      CHECK(gap(data, model) < 1e-6);
    });
  }
}

TEST_CASE("table A as four weighted rows, and with an offset") {
  with_each_solver(
      {{{0}, {0}, {1}, {1}}, {1, 0, 1, 0}}, {}, {.weights = {1, 3, 3, 1}},
      [](const Model& model, const xl::FitReport& report) { check_table_a(model, report, table_a().x, ln9); });
  for (const double scale : {1.0, 1000.0}) {
    const Table offsets = table_a().x * scale;
    with_each_solver(table_a(), {}, {.offsets = offsets}, [&](const Model& model, const xl::FitReport& report) {
      INFO(report.message);
      CHECK(report.converged());
      CHECK(model.coefficients()(0, 0) == near(ln9 - scale, 1e-7));
      CHECK(model.predict_proba(table_a().x, {.offsets = offsets})(7, 1) == near(0.75, 1e-7));
    });
  }
}

TEST_CASE("the sign follows the labels' order, not the rows'") {
  const Data reversed = take_rows(table_a(), {7, 6, 5, 4, 3, 2, 1, 0});
  Model model;
  check_table_a(model, model.fit(reversed.x, reversed.y), table_a().x, ln9);
  check_table_a(model, model.fit(reversed.x, reversed.y * 2 - 1), table_a().x, ln9);
  CHECK(model.classes() == xt::xtensor<std::int64_t, 1>{-1, 1});
  CHECK(model.predict(table_a().x) == xt::xtensor<std::int64_t, 1>{-1, -1, -1, -1, 1, 1, 1, 1});
  check_table_a(model, model.fit(reversed.x, reversed.y + 1.0), table_a().x, ln9);
  check_table_a(model, model.fit(reversed.x, std::vector<bool>(reversed.y.begin(), reversed.y.end())), table_a().x,
                ln9);
  check_table_a(model, model.fit(to_csr<float, std::int64_t>(reversed.x), reversed.y), table_a().x, ln9);
}

TEST_CASE("the intercept is never penalised") {
  const Data data{Table({10, 1}, 0.0), {0, 1, 1, 1, 1, 1, 1, 1, 1, 1}};
  with_each_solver(data, {.l2 = 10}, {}, [](const Model& model, const xl::FitReport& report) {
    CHECK(report.converged());
    CHECK(model.intercepts()(0) == near(ln9, 1e-9));
  });
}

TEST_CASE("table Q is separated by x, in any units and from any start") {
  for (const double shift : {0.0, -0.5, 2020.0}) {
    for (const double start : {0.0, 30.0, 900.0}) {
      Data data = table_q();
      transform_column(data.x, 0, 1, shift);
      const xl::FitOptions fit{.start = {.coefficients = {start}, .intercepts = {-ln3 - start * shift}}};
      with_each_solver(data, {}, fit, [&](const Model& model, const xl::FitReport& report) {
        INFO(report.solver, " ", shift, " ", start);
        CHECK(report.status == xl::Status::separated);
        CHECK(report.separating_columns == Columns{0});
        CHECK(report.iterations < 60);
        CHECK(report.message.find("l2") != std::string::npos);
        CHECK(model.predict_proba(data.x)(0, 1) == near(0.25, 1e-3));
        CHECK(model.predict_proba(data.x)(7, 1) > 0.999);
      });
    }
  }
}

TEST_CASE("separation by a combination of columns, for two and three classes") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Data data = draw({.rows = 300, .columns = 4, .classes = 2 + seed % 2, .seed = seed});
    // The last column equals the first, except that it is larger in some rows of class 1.
    data.x = with_column(
        data.x, [&](std::size_t i) { return data.x(i, 0) + (data.y(i) == 1 && i % 5 == 0 ? 1 + std::sin(i) / 2 : 0); });
    with_each_solver(data, {}, {}, [&](const Model& /*model*/, const xl::FitReport& report) {
      INFO(report.solver, " ", seed);
      CHECK(report.status == xl::Status::separated);
      CHECK(report.separating_columns == Columns{0, 4});
    });
    // A penalty on either column settles it, and one on the others does not.
    CHECK(Model({.l2 = 1e-3, .penalty_factors = {1, 0, 0, 0, 0}}).fit(data.x, data.y).converged());
    CHECK(Model({.l2 = 1e-3, .penalty_factors = {0, 1, 1, 1, 0}}).fit(data.x, data.y).status == xl::Status::separated);
    CHECK(Model({.l1 = 1e-3, .penalty_factors = {0, 1, 1, 1, 0}}).fit(data.x, data.y).status == xl::Status::separated);
  }
}

TEST_CASE("separation is found behind bounds, offsets and off-centre columns") {
  const Data bounded{{{0, 0}, {0, 2}, {3, 3}, {2, 3}}, {0, 0, 1, 1}};
  const double none = std::numeric_limits<double>::infinity();
  CHECK(Model({.upper_bounds = {none, 0.5}}).fit(bounded.x, bounded.y).status == xl::Status::separated);
  const xl::FitOptions shifted{.offsets = {2, -7, 3, -3, -5, -1, 6, 8, -6}};
  CHECK(Model().fit(Table{{3, 3}, {1, 0}, {1, 3}}, std::vector{0, 1, 2}, shifted).status == xl::Status::separated);
  const Data q = table_q();
  const Table years = with_column(Table(q.x + 2020), [&](std::size_t i) { return 2021 - q.x(i, 0); });
  CHECK(Model({.intercept = false}).fit(years, q.y).status == xl::Status::separated);
}

TEST_CASE("a far outlier is neither separation nor an excuse to stop") {
  for (const double far : {1e3, 1e6, 1e9}) {
    CAPTURE(far);
    Data data = take_rows(table_a(), {0, 1, 2, 3, 4, 5, 6, 7, 7});
    data.x(8, 0) = far;
    for (const double l2 : {0.0, 1e-9}) {
      with_each_solver(data, {.l2 = l2}, {}, [&](const Model& model, const xl::FitReport& report) {
        INFO(report.message);
        CHECK(report.converged());
        CHECK(model.coefficients()(0, 0) == near(ln9, 1e-2));
      });
    }
  }
}

TEST_CASE("the decision function is the linear score, offsets included") {
  const Table x{{1, 2}, {0, -1}};
  const auto binary = Model::from_coefficients({2, -1}, {0.5}, std::vector{0, 1});
  CHECK(binary.decision_function(x) == Table{{0.5}, {1.5}});
  CHECK(binary.decision_function(to_csr(x), {.offsets = {10, 20}}) == Table{{10.5}, {21.5}});
  const auto softmax = Model::from_coefficients({1, 0, 0, 1, -1, -1}, {0, 1, 2}, std::vector{0, 1, 2});
  CHECK(softmax.decision_function(x) == Table{{1, 3, -1}, {0, 0, 3}});
}

TEST_CASE("predictions are right at any score") {
  const Table one{{1.0}};
  const auto softmax = Model::from_coefficients({-1000, -1001, -1002}, {}, std::vector{0, 1, 2});
  const double total = 1 + std::exp(-1) + std::exp(-2);
  CHECK(distance(softmax.predict_proba(one), {1 / total, std::exp(-1) / total, std::exp(-2) / total}) < 1e-15);
  CHECK(softmax.predict_log_proba(Table{{1000.0}})(0, 2) == -2000);
  const auto binary = Model::from_coefficients({40}, {}, std::vector{0, 1});
  CHECK(binary.predict_log_proba(one)(0, 0) == near(-40, 1e-15));
  CHECK(binary.predict_log_proba(one)(0, 1) == near(-std::exp(-40), 1e-14));
  CHECK(binary.predict_proba(one)(0, 0) == near(std::exp(-40), 1e-14));
  CHECK(binary.log_loss(Table{{100.0}}, std::vector{0}) == 4000);
  CHECK(distance(binary.predict_proba(Table{{1e308}, {-1e308}}), {0, 1, 1, 0}) == 0);
  CHECK(binary.predict(one, 1.0)(0) == 0);
  CHECK(binary.predict(Table{{-1.0}}, {})(0) == 0);
  CHECK(binary.predict(Table{{0.0}})(0) == 1);
  CHECK(distance(binary.predict(Table{{0.02}, {0.03}}, 0.7), {0, 1}) == 0);  // 0.690 and 0.769
}

TEST_CASE("a textbook solver that does not get there never says it did") {
  Data data = table_a();
  transform_column(data.x, 0, 1, 2020);
  Model model;
  for (const double rate : {1.0, 1e-3, 1e-7, 1e-12}) {
    CHECK_FALSE(model.fit(data.x, data.y, xl::SgdAscent{.learning_rate = rate, .tolerance = 1e-4}).converged());
    CHECK_FALSE(
        model.fit(data.x, data.y, xl::BatchGradientDescent{.learning_rate = rate, .tolerance = 1e-4}).converged());
  }
  CHECK(model.fit(data.x, data.y, xl::BatchGradientDescent{}).status == xl::Status::diverged);
  CHECK(model.fit(data.x, data.y, xl::SgdAscent{}).status == xl::Status::diverged);
  const xl::BatchGradientDescent patient{.learning_rate = 0.5, .iterations = 10'000, .tolerance = 1e-4};
  CHECK(model.fit(table_q().x, table_q().y, patient).status == xl::Status::separated);
}

}  // namespace
