#include <cmath>
#include <span>
#include <vector>

#include "support/data.hpp"

namespace {

using namespace test;

TEST_CASE("the scorer agrees with the model, on dense and sparse rows") {
  for (const std::size_t classes : {2U, 4U}) {
    const Data data = draw({.rows = 60, .columns = 19, .classes = classes, .density = 0.5});
    Model model({.l2 = 0.01});
    model.fit(data.x, data.y * 10 - 5);
    const xl::Scorer<double> scorer = model.scorer();
    const Table expected = model.predict_proba(data.x);
    const auto labels = model.predict(data.x);
    const auto matrix = to_csr(data.x);
    const auto x = matrix.view();
    std::vector<double> out(classes);
    for (std::size_t i = 0; i < data.rows(); ++i) {
      const auto check = [&](const auto& row) {
        scorer.probabilities(row, out);
        CHECK(distance(out, std::span(&expected(i, 0), classes)) < 1e-14);
        CHECK(scorer.predict(row) == labels(i));
        if (classes == 2) CHECK(scorer.probability(row) == near(expected(i, 1), 1e-13));
      };
      const std::size_t count = x.start(i + 1) - x.start(i);
      check(std::span(&data.x(i, 0), data.columns()));
      check(xl::SparseRow{x.values().subspan(x.start(i), count), x.indices().subspan(x.start(i), count)});
    }
  }
}

TEST_CASE("a scorer from coefficients trained elsewhere") {
  using Floats = std::vector<float>;
  const xl::Scorer<float> scorer(Floats{2, -1}, Floats{0.5F});
  CHECK(scorer.score(Floats{1, 3}) == -0.5F);
  CHECK(scorer.probability(Floats{1, 3}) == near(1 / (1 + std::exp(0.5)), 1e-7));
  CHECK(scorer.probability(Floats{3e38F, 0}) == 1);
  CHECK(scorer.probability(Floats{-3e38F, 0}) == 0);
  CHECK_REFUSED("3 values", scorer.score(Floats{1, 2, 3}));
  CHECK_REFUSED("column 1", scorer.score(Floats{1, std::nanf("")}));
  CHECK_REFUSED("index 2", scorer.score(xl::SparseRow<float, int>{Floats{1}, std::vector{2}}));
  CHECK_REFUSED("do not divide", xl::Scorer<float>(Floats{1, 2, 3}, Floats{0, 0}));
}

}  // namespace
