// No problem, however ill-conditioned, gets NaN or a false claim of convergence.

#include "support/hostile.hpp"

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "support/challenger.hpp"

namespace hostile {

using namespace test;

/// Returns the status.
xl::Status check_honest(std::size_t seed) {
  const Hostile problem(seed);
  const Data& data = problem.data;
  Model model(problem.model);
  const xl::FitReport report = problem.solve(model);
  INFO("seed ", seed, ": ", report.message);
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
  for (const std::size_t seed : seeds) undecided += is_verdict(check_honest(seed)) ? 0U : 1U;
  CHECK(undecided <= 1 + seeds.size() / 500);
}

TEST_CASE("the hardest kinds of problem get a true verdict") {
  const auto check = [](std::initializer_list<std::size_t> seeds, xl::Status expected) {
    for (const std::size_t seed : seeds) CHECK_MESSAGE(check_honest(seed) == expected, "seed ", seed);
  };
  check({626, 892, 999, 3330, 9474}, xl::Status::converged);  // a fall hides between nearly equal columns
  check({991, 2591, 8821}, xl::Status::converged);            // an outlier holds a column's curvature
  check({457, 5997}, xl::Status::converged);                  // an escape ends on a far bound
  check({1835}, xl::Status::converged);                       // standardised, off centre, no intercept
  check({6035}, xl::Status::converged);                       // a diagonal Hessian meets a plateau
  check({2403, 3134, 436}, xl::Status::separated);            // under large offsets, or with bounds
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
