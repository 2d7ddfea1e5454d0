// What a user's own policy can see and do.

#include <cmath>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "../examples/policies/adam.hpp"
#include "../examples/policies/fista.hpp"
#include "support/oracle.hpp"

namespace {

using namespace test;
using Parameters = xt::xtensor<double, 1>;

/// Runs a function in the place of a solver, and then claims convergence.
struct Probe {
  std::function<void(xl::Objective&, xl::Vector&)> body;

  static constexpr std::string_view name = "probe";
  static constexpr bool handles_l1 = true;

  xl::Status solve(xl::Objective& objective, xl::Vector& parameters, xl::Monitor& /*monitor*/) const {
    body(objective, parameters);
    return xl::Status::converged;
  }
};

TEST_CASE("FISTA and Adam reach the default solver's optimum under every kind of penalty") {
  const xl::ModelOptions penalties[] = {
      {},
      {.l1 = 0.02, .intercept = false},
      {.l1 = 0.02, .l2 = 0.01, .standardize = true, .penalty_factors = {0, 1, 2, 1, 0.5, 1}},
      {.l1 = 0.005, .lower_bounds = {0.05}, .upper_bounds = {0.4}}};
  for (const std::size_t classes : {2U, 3U}) {
    Data data = draw({.rows = 230, .classes = classes, .density = 0.7});
    transform_column(data.x, 1, 3, 0);
    const xl::FitOptions fit{.weights = uniforms(data.rows(), 0.5, 2, 1)};
    for (const xl::ModelOptions& options : penalties) {
      CAPTURE(classes);
      CAPTURE(&options - penalties);
      Model model(options);
      const double best = model.fit(data.x, data.y, xl::Automatic{1e-10}, fit).objective;
      CHECK(model.fit(data.x, data.y, example::Fista{}, fit).converged());
      CHECK(Oracle(data, model, fit).objective() == near(best, 1e-9));
      model.fit(to_csr(data.x), data.y, example::Adam{}, fit);
      CHECK(Oracle(data, model, fit).objective() == near(best, 1e-5));
    }
  }
}

TEST_CASE("a policy sees the strengths, the bounds and the proximal operator, with the columns standardised") {
  // The standard deviations are 0.5 and 2, the second far off centre.
  Data data = table_a();
  data.x = with_column(data.x, [](std::size_t i) { return 1e9 + (i % 2 == 0 ? -2 : 2); });
  Model model({.l1 = 0.1, .l2 = 1, .standardize = true, .penalty_factors = {4, 1}, .lower_bounds = {0.25, -1}});
  const auto look = [](xl::Objective& objective, xl::Vector& start) {
    CHECK(distance(xl::as_array(start), {0.25, 0, 0}) == 0);
    CHECK(distance(objective.l1_strengths(), {0.2, 0.2, 0}) < 1e-15);
    CHECK(distance(objective.l2_strengths(), {1, 4, 0}) < 1e-15);
    CHECK(objective.lower_bounds()(1) == -1);
    CHECK(objective.upper_bounds()(1) > 1e308);
    const xl::Penalty& penalty = objective.penalty();
    CHECK(distance(penalty.proximal(Parameters{1, -0.3, -7}, 2), {0.6, 0, -7}) < 1e-15);
    CHECK(distance(penalty.proximal(Parameters{0.3, -3, 7}, 2), {0.25, -1, 7}) == 0);
    CHECK(distance(penalty.proximal(Parameters{1, 1, 1}, Parameters{1, 3, 5}), {0.8, 0.4, 1}) < 1e-15);
    CHECK_REFUSED("3 parameters but 2 steps", penalty.proximal(Parameters{1, 1, 1}, Parameters{1, 3}));
    CHECK_REFUSED("do not divide", penalty.proximal(Parameters{1, 1}, 1));
    CHECK_REFUSED("at least 0", penalty.proximal(Parameters{1, 1, 1}, -1));
    CHECK_REFUSED("3 parameters, but got 2", objective.gradient(Parameters{1, 1}));
  };
  model.fit(data.x, data.y, Probe{look});
}

TEST_CASE("the gradients of single rows are the textbook's, and average to the whole gradient") {
  const Data data = draw({.rows = 9, .columns = 2, .density = 0.7});
  const xl::FitOptions fit{.weights = {1, 2, 0, 1, 3, 1, 1, 2, 1}, .offsets = uniforms(9, -1, 1, 2)};
  const auto look = [&](xl::Objective& objective, xl::Vector& /*start*/) {
    const Parameters w{0.3, -0.2, 0.1};
    const Parameters ridge{0.5 * w(0), 0.5 * w(1), 0};
    Parameters mean{0, 0, 0};
    for (std::size_t i = 0; i < 9; ++i) {
      const Parameters x{data.x(i, 0), data.x(i, 1), 1};
      const double p = 1 / (1 + std::exp(-xt::sum(x * w)() - fit.offsets[i]));
      const Parameters gradient = objective.gradient(w, std::vector{i, i});
      CHECK(distance(gradient, 9.0 / 12 * fit.weights[i] * (p - data.y(i)) * x + ridge) < 1e-14);
      mean += gradient / 9;
    }
    CHECK(distance(mean, objective.gradient(w)) < 1e-14);
    CHECK_REFUSED("no row 9", objective.gradient(w, std::vector<std::size_t>{9}));
    CHECK_REFUSED("at least one row", objective.gradient(w, std::vector<std::size_t>{}));
  };
  // Eighteen rows make two passes. The whole gradient and the final objective make one each.
  CHECK(Model({.l2 = 0.5}).fit(data.x, data.y, Probe{look}, fit).passes == 4);
  const auto columns = to_csr(xt::transpose(data.x));
  const xl::CsrView view = columns.view();
  Model({.l2 = 0.5}).fit(xl::CscView(9, 2, view.values(), view.indices(), view.offsets()), data.y, Probe{look}, fit);
}

TEST_CASE("a policy that overlooks the bounds or the standardisation is not believed") {
  Data data = table_a();
  // Soft-thresholds by l1 alone.
  const Probe blind{[](xl::Objective& objective, xl::Vector& parameters) {
    auto w = xl::as_array(parameters);
    for (int step = 0; step < 2000; ++step) {
      w -= objective.gradient(w);
      w(0) = std::copysign(std::max(std::abs(w(0)) - objective.penalty().l1, 0.0), w(0));
    }
  }};
  CHECK(Model({.l1 = 0.02}).fit(data.x, data.y, blind).converged());
  CHECK(Model({.l1 = 0.02, .standardize = true}).fit(data.x, data.y, blind).status == xl::Status::iteration_limit);
  Model bounded({.l1 = 0.02, .lower_bounds = {0}});
  CHECK_REFUSED("outside its bounds", bounded.fit(data.x, 1 - data.y, blind));
  CHECK_FALSE(bounded.is_fitted());
}

TEST_CASE("RowSteps takes the steps of SgdAscent") {
  const Data data = draw({.classes = 3});
  Model own({.l2 = 0.1});
  own.fit(data.x, data.y, Probe{[](xl::Objective& objective, xl::Vector& w) {
            const auto step = [](double y_less_p) { return 0.05 * y_less_p; };
            CHECK(xl::RowSteps(objective, 0.05).run(xl::detail::all_indices(objective.rows()), w, step));
          }});
  Model textbook({.l2 = 0.1});
  textbook.fit(data.x, data.y, xl::SgdAscent{.learning_rate = 0.05, .epochs = 1, .shuffle = false});
  CHECK(distance(own, textbook) < 1e-14);
}

}  // namespace
