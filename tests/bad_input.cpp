#include <cmath>
#include <limits>
#include <vector>

#include "support/data.hpp"

namespace {

using namespace test;

TEST_CASE("NaN and infinity are found, with their place, by every way in") {
  for (const double bad :
       {std::nan(""), std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()}) {
    for (const std::size_t classes : {2U, 3U}) {
      Data data = draw({.rows = 5000, .columns = 11, .classes = classes});
      Model model({.l2 = 0.1});
      model.fit(data.x, data.y);
      const Model before = model;
      data.x(4321, 3) = bad;
      std::vector<double> weights(data.rows(), 1);
      weights[4321] = 0;
      const auto refused_in = [&](const auto& x) {
        const char* place = "row 4321, column 3";
        CHECK_REFUSED(place, model.fit(x, data.y));
        CHECK_REFUSED(place, model.fit(x, data.y, {.weights = weights}));
        CHECK_REFUSED(place, model.fit(x, data.y, xl::SgdAscent{}));
        CHECK_REFUSED(place, model.fit(x, data.y, xl::BatchGradientDescent{}));
        CHECK_REFUSED(place, model.predict(x));
        CHECK_REFUSED(place, model.predict_proba(x));
        CHECK_REFUSED(place, xl::fit_path(x, data.y));
      };
      refused_in(data.x);
      refused_in(to_csr(data.x));
      const auto transpose = to_csr(xt::transpose(data.x));
      const xl::CsrView view = transpose.view();
      refused_in(xl::CscView(data.rows(), data.columns(), view.values(), view.indices(), view.offsets()));
      CHECK(distance(model, before) == 0);
    }
  }
}

TEST_CASE("bad shapes and labels") {
  const auto [x, y] = table_a();
  Model model;
  CHECK_REFUSED("not fitted", model.predict(table_a().x));
  CHECK_REFUSED("not fitted", model.coefficients());
  const Data a = table_a();
  CHECK_REFUSED("only one class (1)", model.fit(a.x, std::vector<int>(8, 1)));
  CHECK_REFUSED("only one class (0, among", model.fit(a.x, a.y, {.weights = {1, 1, 1, 0, 1, 0, 0, 0}}));
  CHECK_REFUSED("0.7 at row 1", model.fit(a.x, std::vector<double>{0, 0.7, 0.3, 0, 0, 1, 1, 1}));
  CHECK_REFUSED("no rows", model.fit(Table::from_shape({0, 1}), std::vector<int>{}));
  CHECK_REFUSED("8 rows but y has 3", model.fit(a.x, std::vector{0, 1, 0}));
  CHECK_REFUSED("2 dimensions", model.fit(xt::xarray<float>{1, 2}, std::vector{0, 1}));
  CHECK_REFUSED("one list of labels", model.fit(a.x, Table({4, 2}, 1.0)));
  CHECK_REFUSED("is it an id", model.fit(Table({20'000, 1}, 1.0), xl::detail::all_indices(20'000)));
  CHECK_FALSE(model.is_fitted());
  model.fit(x, y);
  CHECK_REFUSED("2 columns but the model has 1", model.predict(Table({3, 2}, 1.0)));
  CHECK_REFUSED("label 5 at row 0", model.log_loss(a.x, std::vector<int>(8, 5)));
  CHECK_REFUSED("threshold", model.predict(a.x, 1.5));
  CHECK(model.predict_proba(Table::from_shape({0, 1})).size() == 0);
}

TEST_CASE("bad options") {
  const Data a = table_a();
  Model model;
  CHECK_REFUSED("l2", Model({.l2 = -1}));
  CHECK_REFUSED("l1", Model({.l1 = std::nan("")}));
  CHECK_REFUSED("penalty_factors has 2", Model({.penalty_factors = {1, 1}}).fit(a.x, a.y));
  CHECK_REFUSED("column 0 has -1", Model({.penalty_factors = {-1}}).fit(a.x, a.y));
  CHECK_REFUSED("above its upper bound", Model({.lower_bounds = {2}, .upper_bounds = {1}}).fit(a.x, a.y));
  CHECK_REFUSED("row 2 has -1", model.fit(a.x, a.y, {.weights = {1, 1, -1, 1, 1, 1, 1, 1}}));
  CHECK_REFUSED("all weights are 0", model.fit(a.x, a.y, {.weights = std::vector<double>(8)}));
  CHECK_REFUSED("label 3", model.fit(a.x, a.y, {.class_weights = {.by_label = {{3, 1.0}}}}));
  CHECK_REFUSED("offsets", model.fit(a.x, a.y, {.offsets = {1, 2}}));
  CHECK_REFUSED("outputs × features", Model::from_coefficients(Table({2, 3}, 1.0), {}, std::vector{0, 1, 2}));
  CHECK_REFUSED("rows × outputs", model.fit(a.x, std::vector{0, 1, 2, 0, 1, 2, 0, 1}, {.offsets = Table({3, 8}, 1.0)}));
  CHECK_REFUSED("coefficients", model.fit(a.x, a.y, {.start = {.coefficients = {1, 2}}}));
  CHECK_REFUSED("learning_rate", model.fit(a.x, a.y, xl::SgdAscent{.learning_rate = 0}));
  CHECK_REFUSED("decay", model.fit(a.x, a.y, xl::SgdAscent{.decay = -1}));
  CHECK_REFUSED("learning_rate", model.fit(a.x, a.y, xl::BatchGradientDescent{.learning_rate = -1}));
  CHECK_REFUSED("below 1", Model({.l2 = 10}).fit(a.x, a.y, xl::SgdAscent{.learning_rate = 0.1}));
  CHECK_REFUSED("tolerance", model.fit(a.x, a.y, xl::Newton{.tolerance = 0}));
  CHECK_REFUSED("memory", model.fit(a.x, a.y, xl::Lbfgs{.memory = 33}));
}

TEST_CASE("a policy that cannot do L1 or bounds refuses them") {
  const Data a = table_a();
  Model lasso({.l1 = 0.1});
  CHECK_REFUSED("cannot handle an l1 penalty", lasso.fit(a.x, a.y, xl::Newton{}));

  CHECK_REFUSED("cannot handle an l1 penalty", lasso.fit(a.x, a.y, xl::SgdAscent{}));
  CHECK_REFUSED("cannot handle bounds", Model({.lower_bounds = {0}}).fit(a.x, a.y, xl::BatchGradientDescent{}));
}

TEST_CASE("malformed sparse arrays") {
  const auto fit = [](const std::vector<int>& indices, const std::vector<int>& offsets) {
    const std::vector<double> values(3, 1.0);
    return Model({.l2 = 1}).fit(xl::CsrView<double, int>(2, 3, values, indices, offsets), std::vector{0, 1});
  };
  CHECK(fit({0, 2, 1}, {0, 2, 3}).converged());
  CHECK_REFUSED("3 values but 2 indices", fit({0, 2}, {0, 2, 3}));
  CHECK_REFUSED("needs 3 offsets", fit({0, 2, 1}, {0, 3}));
  CHECK_REFUSED("start at 0", fit({0, 2, 1}, {1, 2, 3}));
  CHECK_REFUSED("decrease at row 1", fit({0, 2, 1}, {0, 4, 3}));
  CHECK_REFUSED("end at 2", fit({0, 2, 1}, {0, 2, 2}));
  CHECK_REFUSED("index 3 in row 1", fit({0, 2, 3}, {0, 2, 3}));
  CHECK_REFUSED("index -1 in row 0", fit({-1, 2, 1}, {0, 2, 3}));
  CHECK_REFUSED("repeats index 2 in row 0", fit({2, 2, 1}, {0, 2, 3}));
}

}  // namespace
