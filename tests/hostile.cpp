// No problem, however ill-conditioned, gets NaN or a false claim of convergence.

#include "support/hostile.hpp"

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>
#include <xlogistic/io/read_array.hpp>
#include <xlogistic/io/read_data.hpp>

#include "support/challenger.hpp"
#include "support/files.hpp"

namespace hostile {

using namespace test;

/// Returns the status.
xl::Status check_honest(const Problem& problem) {
  const Data& data = problem.data;
  Model model(problem.model);
  const xl::FitReport report = problem.solve(model);
  INFO(report.message);
  CHECK(distance(model, model) == 0);  // all finite
  if (report.status == xl::Status::separated) {
    CHECK(problem.may_separate());
    CHECK(xt::amax(xt::abs(model.decision_function(data.x)))() < 1e12);
    return report.status;
  }
  const Challenger challenger(data, model, problem.fit, report.aliased_columns);
  CHECK(report.objective == near(challenger.objective(), 1e-6, 1e-8));
  if (report.converged()) CHECK(challenger.gain() < 1e-6);
  return report.status;
}

bool is_verdict(xl::Status status) { return status == xl::Status::converged || status == xl::Status::separated; }

TEST_CASE("hostile problems end honestly, and nearly all with a verdict") {
  const std::vector<std::size_t> seeds = hostile_seeds(200);
  std::size_t undecided = 0;
  for (const std::size_t seed : seeds) {
    CAPTURE(seed);
    undecided += is_verdict(check_honest(Hostile(seed))) ? 0U : 1U;
  }
  CHECK(undecided <= 1 + seeds.size() / 500);
}

/// The file holds eight lists, each after its length, in the order in which they are read here.
Problem read_problem(const std::filesystem::path& file) {
  const auto numbers = xl::read_array<double>(file);
  const double* next = numbers.data();
  const auto list = [&] {
    const double* first = next + 1;
    next = first + static_cast<std::size_t>(*next);
    return std::vector<double>(first, next);
  };
  const std::vector<double> options = list();
  const std::vector<double> labels = list();
  const std::vector<double> values = list();
  Problem problem{{Table::from_shape({labels.size(), values.size() / labels.size()}), xt::cast<int>(xt::adapt(labels))},
                  {options[0], options[1], options[2] != 0, options[3] != 0, list(), list(), list()},
                  {.weights = list(), .offsets = list()},
                  options[4] != 0};
  std::ranges::copy(values, problem.data.x.data());
  return problem;
}

TEST_CASE("the hardest kinds of problem get the verdict that their files are named for") {
  std::size_t count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(cases_folder() / "solver")) {
    const std::string name = entry.path().filename().string();
    if (!name.ends_with(".npy.gz")) continue;
    CAPTURE(name);
    CHECK(name.starts_with(to_string(check_honest(read_problem(entry.path())))));
    ++count;
  }
  CHECK(count >= 15);
}

TEST_CASE("a sample that misses the few rows between two columns does not end the fit" * doctest::test_suite("large")) {
  // The expected values are from Newton's method in NumPy.
  const auto check = [](const xl::ReadOptions& options, double l2, double objective, double first) {
    const xl::Dataset data = xl::read_data(cases_folder() / "solver/twins.csv.gz", options);
    Model model({.l2 = l2});
    const xl::FitReport report = model.fit(data.X, data.y);
    CHECK(report.converged());
    CHECK(report.objective == near(objective, 3e-8));
    CHECK(model.coefficients()(0, 0) == near(first, 7e-4));
    const auto path = xl::fit_path(data.X, data.y, {.l1_ratio = 0, .strengths = {10 * l2, l2}});
    CHECK(path.converged());
    CHECK(path.report(1).objective == near(objective, 3e-8));
  };
  check({.drop = {"c"}}, 1.0 / 20'000, 0.394464012, -0.617307);
  check({.drop = {"billed", "paid"}, .reference = {{"c", "a"}}}, 1e-12, 0.394185957, -0.617945);
}

TEST_CASE("the challenger finds what a fit has left") {
  const Data data = draw({.classes = 3, .correlation = 0.9999});
  for (const double l1 : {0.0, 1e-4}) {
    Model early({.l1 = l1, .l2 = 1e-6});
    Model late = early;
    const double left = early.fit(data.x, data.y, xl::Lbfgs{.iterations = 1}).objective;
    const double best = late.fit(data.x, data.y).objective;
    CHECK(Challenger(data, early, {}, {}).gain() == near(1 - best / left, 0.5));
  }
}

}  // namespace hostile
