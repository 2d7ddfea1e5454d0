// Fits side by side, and one model read by many threads. ThreadSanitizer makes these tests of races too.

#include <cstddef>
#include <functional>
#include <thread>
#include <vector>

#include "support/child_process.hpp"
#include "support/data.hpp"
#include "support/terms.hpp"

namespace concurrency {

using namespace test;

/// Runs each job on two threads at once, beside the others, and checks that both get what it gives alone.
void check_side_by_side(const std::vector<std::function<xl::Values()>>& jobs) {
  std::vector<xl::Values> found(2 * jobs.size());
  std::vector<std::thread> threads;
  for (std::size_t n = 0; n < found.size(); ++n) threads.emplace_back([&, n] { found[n] = jobs[n / 2](); });
  for (std::thread& thread : threads) thread.join();
  for (std::size_t n = 0; n < jobs.size(); ++n) {
    const xl::Values alone = jobs[n]();
    CHECK_MESSAGE(distance(found[2 * n], alone) == 0, "job ", n);
    CHECK_MESSAGE(distance(found[2 * n + 1], alone) == 0, "job ", n);
  }
}

TEST_SUITE_BEGIN("concurrency");

TEST_CASE("fits that share their data and options run side by side") {
  const Data data = draw({.rows = 6000, .columns = 70, .classes = 3, .density = 0.5});
  const auto sparse = to_csr(data.x);
  const xl::FitOptions options{.weights = uniforms(6000, 0.5, 2, 1), .execution = {.threads = 2}};
  const auto fit = [&](const auto& x, const xl::ModelOptions& penalty, const auto& solver) {
    Model model(penalty);
    model.fit(x, data.y, solver, options);
    return model.coefficients();
  };
  const xl::PathOptions path{.count = 4, .smallest_ratio = 0.3};
  check_side_by_side({
      [&] { return fit(data.x, {.l2 = 1e-3}, xl::Automatic{}); },
      [&] { return fit(sparse, {.l2 = 1e-3}, xl::Automatic{}); },
      [&] { return fit(data.x, {.l1 = 1e-2}, xl::Automatic{}); },
      [&] { return fit(data.x, {}, xl::SgdAscent{.epochs = 1}); },
      [&] { return errors(xl::summarize(data.x, data.y, {.covariance = xl::Covariance::hc0}, options)); },
      [&] { return xl::cross_validate(sparse, data.y, path, {.folds = 2}, options).scores; },
  });
}

TEST_CASE("one model and one scorer serve many threads") {
  const Data data = draw({.rows = 6000, .columns = 70, .classes = 3, .density = 0.5});
  const auto sparse = to_csr(data.x);
  Model model({.l2 = 1e-3});
  model.fit(data.x, data.y);
  const xl::Scorer<double> scorer = model.scorer();
  const auto score_rows = [&] {
    std::vector<double> out(3 * data.rows());
    for (std::size_t i = 0; i < data.rows(); ++i) scorer.probabilities({&data.x(i, 0), 70}, {&out[3 * i], 3});
    return out;
  };
  check_side_by_side({
      score_rows,
      [&] { return model.predict_proba(data.x); },
      [&] { return model.predict(sparse); },
      [&] {
        return xl::Values{model.log_loss(data.x, data.y), model.accuracy(sparse, data.y)};
      },
  });
}

#ifdef XLOGISTIC_TEST_HAS_FORK
TEST_CASE("a child of fork fits and predicts as its parent did") {
  const Data data = draw({.rows = 6000, .columns = 70, .classes = 3});
  const xl::Execution execution{.threads = 3};
  const auto fit_and_predict = [&] {
    Model model({.l2 = 1e-3});
    model.fit(data.x, data.y, {.execution = execution});
    return xl::Values(model.predict_proba(data.x, {.execution = execution}));
  };
  const xl::Values expected = fit_and_predict();
  CHECK(holds_in_child([&] { return distance(fit_and_predict(), expected) == 0; }));
}
#endif

TEST_SUITE_END();

}  // namespace concurrency
