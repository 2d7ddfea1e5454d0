// What must not change the answer, on seeded data.

#include <cstdint>
#include <vector>

#include <xlogistic/hessian/factored_hessian.hpp>
#include <xlogistic/problem/conditioning.hpp>

#include "support/oracle.hpp"

namespace {

using namespace test;
namespace detail = xl::detail;

struct Case {
  Data data;
  xl::ModelOptions options;
  xl::FitOptions fit;
};

/// Goes through the combinations of classes, intercept, standardising, weights and offsets.
Case seeded_case(std::uint64_t seed, std::size_t rows = 240) {
  const std::size_t classes = seed % 2 == 0 ? 2 : 3 + seed % 3;
  const std::size_t columns = 3 + seed % 9;
  Case result{draw({.rows = rows, .columns = columns, .classes = classes, .seed = seed, .density = 0.7}),
              {.l2 = 0.02,
               .intercept = seed % 3 != 0,
               .standardize = seed % 4 == 1,
               .penalty_factors = uniforms(columns, 0.2, 2, seed)},
              {}};
  if (seed % 5 < 3) result.fit.weights = uniforms(rows, 0, 2, seed + 1);
  if (seed % 7 < 3) result.fit.offsets = uniforms(rows * (classes == 2 ? 1 : classes), -1, 1, seed + 2);
  return result;
}

template <xl::Features X>
Model tightly(const X& x, const Labels& y, const xl::ModelOptions& options, const xl::FitOptions& fit = {}) {
  Model model(options);
  CHECK(model.fit(x, y, xl::Automatic{.tolerance = 1e-14}, fit).converged());
  return model;
}

TEST_CASE("gradient and Hessian match finite differences") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Case c = seeded_case(seed);
    const auto matrix = detail::borrow(c.data.x, {.simd = widths()[seed % widths().size()]});
    const auto responses = detail::read_responses(c.data.rows(), detail::read_labels(c.data.y), c.fit);
    detail::Conditioning conditioning(
        {*matrix, responses.observations, detail::read_penalty(c.options, c.data.columns()), true});
    detail::Conditioned& objective = conditioning.objective();
    const auto at = [&](double step, const xl::Vector& direction) {
      detail::Point point{xl::Vector(objective.size()), {}, {}};
      const std::vector<double> centre = uniforms(objective.size(), -0.5, 0.5, seed);
      for (std::size_t p = 0; p < centre.size(); ++p) point.parameters[p] = centre[p] + step * direction[p];
      objective.evaluate(point);
      return point;
    };
    xl::Vector direction(objective.size());
    std::ranges::copy(uniforms(direction.size(), -1, 1, seed + 9), direction.begin());
    detail::centre_across_outputs(direction, objective.outputs());
    constexpr double h = 1e-5;
    const detail::Point middle = at(0, direction);
    const detail::Point ahead = at(h, direction);
    const detail::Point behind = at(-h, direction);
    CHECK(detail::dot(objective.execution(), middle.gradient, direction) ==
          near((ahead.value - behind.value) / (2 * h), 1e-7, 1));
    xl::Vector change(objective.size());
    for (std::size_t p = 0; p < change.size(); ++p) change[p] = (ahead.gradient[p] - behind.gradient[p]) / (2 * h);
    detail::Curvature curvature(objective);
    curvature.move_to(middle);
    xl::Vector product;
    curvature.times(direction, product);
    CHECK(distance(product, change) < 1e-8);
    detail::FactoredHessian(curvature, detail::Coordinates::all(objective), {}).solve(change);
    detail::centre_across_outputs(change, objective.outputs());
    CHECK(distance(change, direction) < 1e-6);
  }
}

TEST_CASE("all solvers meet at one optimum, dense and sparse") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Case c = seeded_case(seed);
    const double best = optimum(c.data, c.options, c.fit);
    const auto check = [&](const auto& solver, double tolerance) {
      Model dense(c.options);
      Model sparse(c.options);
      const xl::FitReport report = dense.fit(c.data.x, c.data.y, solver, c.fit);
      INFO(report.message);
      CHECK(report.converged());
      CHECK(sparse.fit(to_csr(c.data.x), c.data.y, solver, c.fit).converged());
      CHECK(report.objective == near(Oracle(c.data, dense, c.fit).objective(), 1e-12));
      CHECK(report.objective == near(best, tolerance));
      CHECK(Oracle(c.data, sparse, c.fit).objective() == near(best, tolerance));
    };
    check(xl::Automatic{}, 1e-6);
    check(xl::Newton{}, 1e-6);
    check(xl::Lbfgs{}, 1e-6);
    check(xl::ProximalNewton{}, 1e-6);
    check(xl::BatchGradientDescent{.learning_rate = 0.003, .iterations = 20'000, .tolerance = 1e-7}, 2e-7);
    check(xl::SgdAscent{.learning_rate = 0.03, .epochs = 5000, .decay = 0.1, .tolerance = 1e-4}, 2e-4);
  }
}

TEST_CASE("whole weights equal repeated rows, in any order") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Case c = seeded_case(seed);
    c.options.l1 = seed % 3 == 0 ? 0.01 : 0;
    Random random(seed);
    std::vector<std::size_t> counts(c.data.rows());
    std::vector<std::size_t> repeated;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      counts[i] = random.below(4);
      repeated.insert(repeated.end(), counts[i], i);
      // A row without weight is no row, whatever it holds.
      if (counts[i] == 0) c.data.x(i, 0) = 1e30;
      if (counts[i] == 0) c.data.y(i) = 77;
    }
    random.shuffle(repeated);
    const Data copies = take_rows(c.data, repeated);
    CHECK(distance(tightly(c.data.x, c.data.y, c.options, {.weights = counts}),
                   tightly(copies.x, copies.y, c.options)) < 1e-6);
    c.options.l1 = 0;
    Model weighted(c.options);
    Model plain(c.options);
    weighted.fit(c.data.x, c.data.y, xl::BatchGradientDescent{.iterations = 20}, {.weights = counts});
    plain.fit(copies.x, copies.y, xl::BatchGradientDescent{.iterations = 20});
    CHECK(distance(weighted, plain) < 1e-12);
  }
}

TEST_CASE("class weights equal row weights") {
  const Data data = draw({.classes = 3});
  std::vector<double> counts(3);
  for (const int label : data.y) ++counts[static_cast<std::size_t>(label)];
  std::vector<double> given;
  std::vector<double> balanced;
  for (const int label : data.y) {
    given.push_back(label == 2 ? 4 : 1);
    balanced.push_back(200 / (3 * counts[static_cast<std::size_t>(label)]));
  }
  const auto with = [&](const xl::FitOptions& fit) { return tightly(data.x, data.y, {.l2 = 0.01}, fit); };
  CHECK(distance(with({.class_weights = {.by_label = {{2, 4.0}}}}), with({.weights = given})) < 1e-9);
  CHECK(distance(with({.class_weights = {.balanced = true}}), with({.weights = balanced})) < 1e-9);
  CHECK(distance(with({.weights = balanced}), with({})) > 0.01);
}

TEST_CASE("the units of the columns do not matter") {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Case c = seeded_case(seed);
    Table x = c.data.x;
    Random random(seed);
    for (std::size_t j = 0; j < c.data.columns(); ++j) {
      const double scale = std::pow(10.0, 60 * random.normal());
      transform_column(x, j, scale, scale * std::pow(10.0, 5 * random.uniform()));
    }
    for (const xl::ModelOptions& options :
         {xl::ModelOptions{}, {.l2 = 0.1, .standardize = true}, {.l1 = 0.01, .standardize = true}}) {
      const Table expected = tightly(c.data.x, c.data.y, options, c.fit).predict_proba(c.data.x);
      CHECK(distance(tightly(x, c.data.y, options, c.fit).predict_proba(x), expected) < 1e-6);
      CHECK(distance(tightly(to_csr(x), c.data.y, options, c.fit).predict_proba(x), expected) < 1e-6);
    }
  }
}

TEST_CASE("float is near double") {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Case c = seeded_case(seed);
    const xt::xtensor<float, 2> x = xt::cast<float>(c.data.x);
    const auto check = [&](const auto& solver) {
      xl::LogisticRegression<float> narrow(c.options);
      Model wide(c.options);
      narrow.fit(x, c.data.y, solver, c.fit);
      wide.fit(c.data.x, c.data.y, solver, c.fit);
      CHECK(distance(narrow.coefficients(), wide.coefficients()) < 1e-5);
      CHECK(distance(narrow.predict_proba(x), wide.predict_proba(c.data.x)) < 1e-5);
    };
    check(xl::Automatic{.tolerance = 1e-12});
    check(xl::SgdAscent{.epochs = 5});
    check(xl::BatchGradientDescent{.iterations = 5});
  }
}

TEST_CASE("thread counts and widths agree, and each repeats its own bits") {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Case c = seeded_case(seed + 4, 20'000);
    c.options.l1 = seed >= 2 ? 0.005 : 0;
    const double best = optimum(c.data, c.options, c.fit);
    for (const std::size_t threads : {1U, 2U, 3U}) {
      c.fit.execution = {threads, widths()[(threads + seed) % widths().size()]};
      Model first(c.options);
      Model second(c.options);
      CHECK(first.fit(c.data.x, c.data.y, c.fit).objective == near(best, 1e-6));
      second.fit(c.data.x, c.data.y, c.fit);
      CHECK(distance(first, second) == 0);
    }
  }
}

TEST_CASE("a warm start saves work, and a wild one does no harm") {
  const Data data = draw({.rows = 2000, .classes = 3});
  Model model({.l2 = 0.001});
  const xl::FitReport cold = model.fit(data.x, data.y);
  const xl::FitReport warm = model.fit(data.x, data.y, {.warm_start = true});
  CHECK(warm.converged());
  CHECK(warm.iterations <= 1);
  CHECK(cold.iterations > 2);
  const xl::FitReport wild = model.fit(data.x, data.y, {.start = {.coefficients = uniforms(18, -1e6, 1e6, 1)}});
  CHECK(wild.converged());
  CHECK(wild.objective == near(cold.objective, 1e-6));
  CHECK_REFUSED("classes", model.fit(data.x, data.y + 1, {.warm_start = true}));
}

}  // namespace
