// On large problems, whichever route a fit takes, "converged" means what the manual says.

#include "support/structured.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <set>
#include <string_view>
#include <vector>

#include "support/challenger.hpp"

namespace structured {

using namespace test;
using Routes = std::set<std::string_view>;

/// A point that is 0.02²/(2·N) above the optimum has no coefficient over 0.02 standard errors from it.
void check_converged(const Problem& problem, const Model& model, const xl::FitReport& report, double tolerance) {
  INFO(report.message);
  CHECK(report.converged());
  const Challenger challenger(problem.data, model, problem.fit, report.aliased_columns);
  const double gain = challenger.gain();
  const auto rows = static_cast<double>(problem.data.rows());
  const double observations = std::max(rows, std::reduce(problem.fit.weights.begin(), problem.fit.weights.end()));
  CHECK(gain < tolerance);
  CHECK(std::sqrt(2 * observations * gain * challenger.objective()) < 0.021);
}

void check_path(const Problem& problem, Routes& routes) {
  const xl::ModelOptions& model = problem.model;
  const double last = model.l1 + model.l2;
  std::vector<double> strengths;
  for (int n = 11; n >= 0; --n) strengths.push_back(last * std::pow(1.3, n));
  const xl::PathOptions options{.l1_ratio = model.l1 / last,
                                .strengths = strengths,
                                .intercept = model.intercept,
                                .standardize = model.standardize,
                                .lower_bounds = model.lower_bounds};
  const Data& data = problem.data;
  const xl::Path<double> path = problem.sparse ? xl::fit_path(to_csr(data.x), data.y, options, problem.fit)
                                               : xl::fit_path(data.x, data.y, options, problem.fit);
  CHECK(path.converged());
  for (std::size_t i = 0; i < path.size(); ++i) {
    for (const std::string_view stage : path.report(i).route) routes.insert(stage);
  }
  for (const std::size_t i : {5U, 11U}) check_converged(problem, path.model(i), path.report(i), options.tolerance);
}

void check_fit(const Problem& problem, Routes& routes) {
  Model model(problem.model);
  const xl::FitReport report = problem.solve(model);
  routes.insert(report.route.begin(), report.route.end());
  if (report.status == xl::Status::separated) {
    CHECK(problem.may_separate());
  } else {
    check_converged(problem, model, report, 1e-6);
  }
}

TEST_CASE("large structured problems end at their optimum, by every route" * doctest::test_suite("large")) {
  // XLOGISTIC_STRUCTURED_SEEDS asks for a long run at full size.
  std::vector<std::size_t> seeds = listed_seeds("XLOGISTIC_STRUCTURED_SEEDS");
  const double size = seeds.empty() ? 0.7 : 1;
  if (seeds.empty()) seeds = xl::detail::all_indices(Structured::kinds);
  Routes routes;
  for (const std::size_t seed : seeds) {
    const Structured problem(seed, size);
    INFO("seed ", seed, ": ", problem.data.rows(), " × ", problem.data.columns(), ", l1 ", problem.model.l1, ", l2 ",
         problem.model.l2);
    problem.is_path ? check_path(problem, routes) : check_fit(problem, routes);
  }
  if (seeds.size() < Structured::kinds) return;
  for (const std::string_view route :
       {"Newton", "Newton with conjugate gradients", "L-BFGS with a sampled Hessian",
        "L-BFGS with a sampled Hessian for each class", "L-BFGS with a diagonal Hessian", "proximal Newton",
        "proximal Newton with the exact Hessian", "dual coordinate ascent", "start from a sample", "start from a path",
        "merged columns", "copy of the likely columns", "duality gap from the ridge", "duality gap from some rows",
        "duality gap from all rows"}) {
    CHECK_MESSAGE(routes.contains(route), "no problem took the route: ", route);
  }
}

TEST_CASE("a column with three rows in a million gets its coefficient" * doctest::test_suite("large")) {
  Problem problem{draw({.rows = 1'000'000, .columns = 6}), {.l2 = 1e-6}};
  transform_column(problem.data.x, 0, 0, 0);
  for (const std::size_t i : {5U, 500'001U, 999'993U}) {
    problem.data.x(i, 0) = 1;
    problem.data.y(i) = i < 999'993 ? 1 : 0;
  }
  Routes routes;
  check_fit(problem, routes);
}

TEST_CASE("columns that differ slightly in every row are told apart past the largest matrix" *
          doctest::test_suite("large")) {
  // The labels follow the difference of the first two columns. The others are indicators of a few rows each.
  constexpr std::size_t rows = 20'000;
  constexpr std::size_t columns = 4100;
  constexpr double difference = 1e-5;
  const Data data = draw({.rows = rows, .columns = 2});
  const auto fit = [&](double shared, double scale, double factor) {
    std::vector<double> values;
    std::vector<int> indices;
    std::vector<int> offsets{0};
    for (std::size_t i = 0; i < rows; ++i) {
      values.insert(values.end(), {data.x(i, 0), shared * data.x(i, 0) + scale * data.x(i, 1), 1e-7});
      indices.insert(indices.end(), {0, 1, static_cast<int>(2 + i % (columns - 2))});
      offsets.push_back(static_cast<int>(values.size()));
    }
    std::vector<double> factors(columns, 1);
    factors[1] = factor;
    Model model({.l2 = 1e-14, .penalty_factors = factors});
    const xl::FitReport report = model.fit(xl::CsrView<double, int>(rows, columns, values, indices, offsets), data.y);
    CHECK(report.converged());
    return report.objective;
  };
  // With the difference as a column of its own, and the penalty that the two large coefficients had, the problem is
  // easy and the same but for the cross term of the ridge, which is about 1e-9.
  CHECK(fit(1, difference, 1) == doctest::Approx(fit(0, 1, 2 / (difference * difference))).epsilon(1e-7));
}

}  // namespace structured
