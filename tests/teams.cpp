// Ranks that each hold some rows get what one process gets from all of them.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <limits>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "support/hostile.hpp"
#include "support/oracle.hpp"
#include "support/ranks.hpp"
#include "support/terms.hpp"

namespace teams {

using namespace test;

struct Job {
  Data data;
  xl::ModelOptions model{};
  xl::FitOptions fit{};
  xl::SummaryOptions summary{};
  bool sparse = false;

  [[nodiscard]] bool is_last_rank() const { return fit.team == nullptr || fit.team->rank() + 1 == fit.team->size(); }

  /// Unequal shares, and none for the first of three ranks or more. Sorted by label, so that ranks lack classes.
  [[nodiscard]] Job share_of(const xl::Team& team) const {
    std::vector<std::size_t> rows = xl::detail::all_indices(data.rows());
    if (data.rows() % 2 == 0) std::ranges::stable_sort(rows, {}, [&](std::size_t i) { return data.y(i); });
    const auto edge = [&](std::size_t rank) {
      const std::size_t place =
          rank == 1 && team.size() > 2 ? 0 : data.rows() * rank * rank / team.size() / team.size();
      return rows.begin() + static_cast<std::ptrdiff_t>(place);
    };
    const std::vector<std::size_t> own(edge(team.rank()), edge(team.rank() + 1));
    const auto pick = [&](const xl::Values& all) {
      const std::size_t width = all.size() / data.rows();
      std::vector<double> picked(own.size() * width);
      for (std::size_t p = 0; p < picked.size(); ++p) picked[p] = all[own[p / width] * width + p % width];
      return picked;
    };
    Job share{take_rows(data, own), model, fit, summary, sparse};
    share.fit.weights = pick(fit.weights);
    share.fit.offsets = pick(fit.offsets);
    share.summary.clusters = pick(summary.clusters);
    share.fit.execution.threads = 1;
    share.fit.team = &team;
    return share;
  }
};

/// Words that must match exactly, and numbers that may differ by rounding.
struct Outcome {
  std::string words;
  std::vector<double> numbers{};

  void add(const xl::Values& values) { numbers.insert(numbers.end(), values.begin(), values.end()); }
};

using Run = std::function<Outcome(Job&)>;

Outcome alone(Job job, const Run& run) { return run(job); }

/// Checks that all ranks have the same bits. An Error's message becomes the words.
Outcome shared(std::size_t ranks, const Job& job, const Run& run) {
  const std::vector<std::string> all = on_ranks(ranks, [&](const xl::Team& team) {
    Job share = job.share_of(team);
    Outcome outcome;
    const std::string error = error_of([&] { return outcome = run(share); });
    std::ostringstream text;
    text.precision(17);
    text << error << outcome.words << '\n';
    for (const double number : outcome.numbers) text << number << ' ';
    return text.str();
  });
  for (const std::string& other : all) CHECK(other == all[0]);
  std::istringstream text(all[0]);
  Outcome outcome;
  std::getline(text, outcome.words);
  outcome.numbers.assign(std::istream_iterator<double>{text}, {});
  return outcome;
}

/// Returns the words.
std::string check_same(std::size_t ranks, const Job& job, const Run& run, double tolerance) {
  const Outcome expected = alone(job, run);
  const Outcome found = shared(ranks, job, run);
  CHECK(found.words == expected.words);
  CHECK(distance(found.numbers, expected.numbers) <= tolerance);
  return found.words;
}

/// The status, then the objective, the intercepts and the coefficients.
template <xl::Solver S>
Run fit_with(const S& solver) {
  return [solver](const Job& job) {
    Model model(job.model);
    const xl::FitReport report = job.sparse ? model.fit(to_csr(job.data.x), job.data.y, solver, job.fit)
                                            : model.fit(job.data.x, job.data.y, solver, job.fit);
    Outcome outcome{std::string(to_string(report.status)) + ", " + report.solver, {report.objective}};
    outcome.add(model.intercepts());
    outcome.add(model.coefficients());
    return outcome;
  };
}

Outcome summary_of(const Job& job) {
  const xl::Summary summary = job.sparse ? xl::summarize(to_csr(job.data.x), job.data.y, job.summary, job.fit)
                                         : xl::summarize(job.data.x, job.data.y, job.summary, job.fit);
  Outcome outcome{std::string(to_string(summary.report.status)) + ", kinds ",
                  {summary.observations, summary.log_likelihood, summary.null_log_likelihood}};
  for (const xl::Term& term : summary.terms) outcome.words += std::to_string(static_cast<int>(term.kind));
  for (const auto& values : {estimates(summary), errors(summary), profile_limits(summary), summary.variance_inflation,
                             figures(summary.marginal_effects, &xl::Term::estimate),
                             figures(summary.marginal_effects, &xl::Term::std_error)})
    outcome.add(values);
  return outcome;
}

/// Goes through the combinations of classes, storage, intercept, standardising, weights and offsets.
Job seeded_job(std::uint64_t seed) {
  const std::size_t rows = 150 + seed / 2 % 2;
  const std::size_t classes = seed % 2 == 0 ? 2 : 3 + seed % 3;
  Job job{draw({.rows = rows, .columns = 2 + seed % 5, .classes = classes, .seed = seed, .density = 0.7}),
          {.l2 = 0.02, .intercept = seed % 5 != 0, .standardize = seed % 4 == 1}};
  job.sparse = seed % 3 == 1;
  if (seed % 5 < 3) job.fit.weights = uniforms(rows, 0, 2, seed + 1);
  if (seed % 7 < 3) job.fit.offsets = uniforms(rows * (classes == 2 ? 1 : classes), -1, 1, seed + 2);
  return job;
}

TEST_SUITE_BEGIN("teams");

TEST_CASE("each solver gives every rank the model of one process") {
  for (std::uint64_t seed = 0; seed < 14; ++seed) {
    CAPTURE(seed);
    Job job = seeded_job(seed);
    const std::size_t ranks = 2 + seed % 3;
    job.fit.class_weights.balanced = seed % 6 == 2;
    if (seed % 6 == 3) job.fit.class_weights.by_label = {{1, 3.0}};
    check_same(ranks, job, fit_with(xl::Automatic{}), 1e-10);
    check_same(ranks, job, fit_with(xl::Newton{}), 1e-10);
    check_same(ranks, job, fit_with(xl::Lbfgs{.tolerance = 1e-14}), 1e-6);
    check_same(ranks, job, fit_with(xl::BatchGradientDescent{.iterations = 20}), 1e-12);
    job.model.l1 = 0.02;
    check_same(ranks, job, fit_with(xl::Automatic{.tolerance = 1e-16}), 1e-7);
  }
}

TEST_CASE("ranks reach the optimum by each method that the default can pick") {
  const auto check = [&](const Recipe& recipe, const xl::ModelOptions& options, const std::string& method) {
    const Job job{.data = draw(recipe), .model = options, .sparse = recipe.density < 0.2};
    const Outcome found = shared(3, job, fit_with(xl::Automatic{}));
    CHECK(found.words == "converged, " + method);
    CHECK(found.numbers.at(0) == near(alone(job, fit_with(xl::Automatic{})).numbers[0], 1e-6));
  };
  check({.rows = 50'000, .columns = 10}, {.l2 = 1e-5}, "L-BFGS with a sampled Hessian");
  check({.rows = 3000, .columns = 120, .correlation = 0.9999}, {.l2 = 1e-9}, "L-BFGS with a sampled Hessian");
  check({.rows = 2500, .columns = 130, .classes = 8, .signal = 3}, {.l2 = 1e-3},
        "L-BFGS with a sampled Hessian for each class");
  check({.rows = 100, .columns = 3000, .classes = 5, .density = 0.008, .signal = 3}, {.l2 = 1e-3},
        "L-BFGS with a diagonal Hessian");
  check({.rows = 60, .columns = 400}, {.l1 = 0.02}, "proximal Newton");
}

TEST_CASE("hostile problems keep the ranks in step") {
  for (const std::size_t seed : hostile_seeds(20)) {
    const Hostile problem(seed);
    const Job job{problem.data, problem.model, problem.fit, {}, problem.sparse};
    const Outcome expected = alone(job, fit_with(xl::Automatic{}));
    const Outcome found = shared(2 + seed % 2, job, fit_with(xl::Automatic{}));
    INFO("seed ", seed, ": ", found.words);
    REQUIRE_FALSE(found.numbers.empty());
    if (found.words.starts_with("converged") && expected.words.starts_with("converged"))
      CHECK(found.numbers[0] == near(expected.numbers[0], 1e-6));
  }
}

TEST_CASE("ranks get the summary of one process") {
  for (std::uint64_t seed = 0; seed < 18; ++seed) {
    CAPTURE(seed);
    Job job = seeded_job(seed);
    std::vector<std::size_t> ids(job.data.rows());
    // Clusters that all ranks share, or runs of rows that a few boundaries cut.
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = seed % 4 == 0 ? i % 23 : i / 4;
    job.summary = {.firth = seed % 6 == 0, .profile = seed == 3, .marginal_effects = true, .diagnostics = true};
    if (job.summary.firth || job.summary.profile) job.summary.weight_kind = xl::WeightKind::counts;
    if (seed % 3 == 1) job.summary.covariance = xl::Covariance::hc1;
    if (seed % 3 == 2) job.summary.clusters = ids;
    CHECK(check_same(2 + seed % 4 % 3, job, summary_of, 1e-7).starts_with("converged"));
  }
}

TEST_CASE("ranks find the separation that one process finds, and the same infinite terms") {
  Random random(7);
  std::set<char> kinds;
  for (std::size_t table = 0; table < 40; ++table) {
    CAPTURE(table);
    Job job{draw({.rows = 6 + random.below(12), .columns = 2, .classes = 2 + table % 2, .seed = table, .signal = 2})};
    for (double& value : job.data.x) value = std::round(value);
    const std::string words = check_same(2 + table % 3, job, summary_of, 1e-7);
    kinds.insert(words.begin(), words.end());
    CHECK(shared(3, job, fit_with(xl::Automatic{})).words == alone(job, fit_with(xl::Automatic{})).words);
  }
  for (const char kind : {'0', '1', '2', '3'}) CHECK(kinds.contains(kind));
}

TEST_CASE("ranks follow the path of one process") {
  const Run path_of = [](const Job& job) {
    const auto path = xl::fit_path(job.data.x, job.data.y, {.count = 12, .smallest_ratio = 0.2}, job.fit);
    Outcome outcome{path.converged() ? "converged" : "not converged", path.strengths()};
    for (std::size_t i = 0; i < path.size(); ++i) outcome.add({path.report(i).objective});
    return outcome;
  };
  const Job job{.data = draw({.rows = 80, .columns = 400}), .fit = {.offsets = uniforms(80, -1, 1, 1)}};
  CHECK(check_same(3, job, path_of, 1e-5) == "converged");
}

TEST_CASE("ranks with other threads and instructions still get the same bits") {
  const Job job{draw({.rows = 400, .columns = 60, .classes = 3}), {.l2 = 1e-3}};
  const auto unequal = [](Job& share) {
    if (share.is_last_rank()) share.fit.execution = {2, xl::Simd::portable};
    return fit_with(xl::Lbfgs{.tolerance = 1e-14})(share);
  };
  check_same(2, job, unequal, 1e-5);
}

TEST_CASE("one rank's callback follows the fit, and cancels it for all") {
  const auto cancel = [](Job& share) {
    if (share.is_last_rank()) share.fit.progress = [](const xl::Progress& now) { return now.iteration < 3; };
    return fit_with(xl::BatchGradientDescent{})(share);
  };
  CHECK(check_same(3, seeded_job(0), cancel, 1e-12).starts_with("cancelled"));
}

/// The words that all ranks get when the last one's share is spoilt.
std::string refusal(const std::function<void(Job&)>& spoil, const Run& run = fit_with(xl::Automatic{})) {
  const auto spoilt = [&](Job& share) {
    if (share.is_last_rank()) spoil(share);
    return run(share);
  };
  return shared(3, {draw({.columns = 3})}, spoilt).words;
}

TEST_CASE("bad input on one rank is the same error on all") {
  const std::string rank = ranks_for(3) == 1 ? "" : "rank " + std::to_string(ranks_for(3) - 1) + ": ";
  const auto nan = [](Job& job) { job.data.x(2, 1) = std::numeric_limits<double>::quiet_NaN(); };
  for (const Run& run : {fit_with(xl::Automatic{}), fit_with(xl::BatchGradientDescent{}), Run(summary_of)})
    CHECK(refusal(nan, run) == rank + "X has NaN at row 2, column 1");
  CHECK(refusal([](Job& job) { job.data.y = {0, 1}; }).starts_with(rank + "there are "));
  CHECK(refusal([](Job& job) { job.fit.start.coefficients = {1}; }).starts_with(rank + "the coefficients must"));
  CHECK(refusal([](Job& job) { job.summary.names = {"a"}; }, summary_of) ==
        rank + "X has 3 columns but there are 1 names");
  CHECK(refusal([](Job& job) {
          job.fit.progress = [](const xl::Progress&) -> bool { throw std::runtime_error("full disk"); };
        }).ends_with(rank + "full disk"));

  const auto negative_weight = [](Job& job) {
    job.fit.weights = std::vector<double>(job.data.rows(), job.is_last_rank() ? -1 : 1);
    return fit_with(xl::Automatic{})(job);
  };
  CHECK(refusal([](Job&) {}, negative_weight) == rank + "weights must be finite and at least 0, but row 0 has -1");
  const auto bad_index = [](const Job& job) {
    const xl::CsrMatrix<double> x(1, 3, {1}, {job.is_last_rank() ? 3 : 0}, {0, 1});
    return Outcome{Model().fit(x, Labels{1}, job.fit).message};
  };
  CHECK(refusal([](Job&) {}, bad_index) == rank + "sparse X has index 3 in row 0, outside its 3 columns");
}

TEST_CASE("ranks that were given different problems say how they differ") {
  if (ranks_for(3) == 1) return;
  const auto differs = [](const std::string& first, const std::string& last) {
    return xl::detail::join("the ranks disagree: on rank 0 ", first, ", but on rank ", ranks_for(3) - 1, " ", last);
  };
  CHECK(refusal([](Job& job) { job.model.l2 = 0.1; }) == differs("l2 is 0", "l2 is 0.1"));
  CHECK(refusal([](Job& job) { job.sparse = true; }) == differs("X is dense", "X is sparse"));
  CHECK(refusal([](Job& job) { job.data.x = with_column(job.data.x, [](std::size_t) { return 1.0; }); }) ==
        differs("the number of columns is 3", "the number of columns is 4"));
  CHECK(refusal([](Job& job) { job.summary.firth = true; }, summary_of) == differs("firth is off", "firth is on"));
  const auto own_tolerance = [](Job& job) { return fit_with(xl::Newton{job.is_last_rank() ? 0.5 : 0.25})(job); };
  CHECK(refusal([](Job&) {}, own_tolerance) == differs("tolerance is 0.25", "tolerance is 0.5"));
  CHECK(refusal([](Job& job) {
          job.fit.start = xl::Start::normal(1);
        }).starts_with("the ranks disagree: on rank 0 the start"));
  CHECK(refusal([](Job& job) {
          job.fit.weights = uniforms(job.data.rows(), 1, 2, 0);
        }).ends_with("no weights are given, but another rank has them"));
}

TEST_CASE("what ranks cannot share is refused on all") {
  const std::string cannot = " cannot be shared among ranks; run it in one process";
  CHECK(refusal([](Job&) {}, fit_with(xl::SgdAscent{})) == "stochastic gradient ascent" + cannot);
  const auto validate = [](const Job& job) {
    return Outcome{"", xl::cross_validate(job.data.x, job.data.y, {}, {}, job.fit).scores};
  };
  CHECK(refusal([](Job&) {}, validate) == "cross-validation" + cannot);
  CHECK(shared(2, {take_rows(table_a(), {0, 1, 2})}, summary_of).words == "y has only one class (0); a fit needs two");
}

TEST_SUITE_END();

}  // namespace teams
