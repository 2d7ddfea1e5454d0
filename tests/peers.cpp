// Against values that other libraries computed; reference/make_values.py says how.

#include <cmath>
#include <vector>

#include "reference/values.hpp"
#include "support/data.hpp"

namespace {

using namespace test;

const std::vector<double> peer_weights = uniforms(200, 0, 2, 2);
const std::vector<double> peer_offsets = uniforms(200, -1, 1, 3);

std::vector<double> parameters_of(const Model& model) {
  std::vector<double> values(model.coefficients().begin(), model.coefficients().end());
  values.insert(values.end(), model.intercepts().begin(), model.intercepts().end());
  return values;
}

std::vector<double> fitted(std::size_t classes, const xl::ModelOptions& options, const xl::FitOptions& fit = {}) {
  const Data data = draw({.classes = classes});
  Model model(options);
  CHECK(model.fit(data.x, data.y, xl::Automatic{.tolerance = 1e-14}, fit).converged());
  return parameters_of(model);
}

TEST_CASE("fits match scikit-learn and statsmodels") {
  CHECK(distance(fitted(2, {.l2 = 0.02}, {.weights = peer_weights}), reference::sklearn_ridge_2) < 1e-7);
  CHECK(distance(fitted(3, {.l2 = 0.02}, {.weights = peer_weights}), reference::sklearn_ridge_3) < 1e-7);
  CHECK(distance(fitted(2, {.l1 = 0.03, .l2 = 0.02}), reference::sklearn_elastic_net_2) < 1e-7);
  CHECK(distance(fitted(3, {.l1 = 0.03, .l2 = 0.02}), reference::sklearn_elastic_net_3) < 1e-7);
  CHECK(distance(fitted(2, {}, {.weights = peer_weights, .offsets = peer_offsets}), reference::statsmodels_glm) < 1e-9);
}

TEST_CASE("paths and cross-validation match glmnet") {
  const Data data = draw({});
  const auto path = xl::fit_path(data.x, data.y,
                                 {.count = 10,
                                  .standardize = true,
                                  .penalty_factors = {0, 2, 1, 1, 1, 1},
                                  .lower_bounds = {-0.3},
                                  .tolerance = 1e-13},
                                 {.weights = peer_weights, .offsets = peer_offsets});
  CHECK(distance(path.strengths(), reference::glmnet_strengths) < 1e-7);
  CHECK(distance(parameters_of(path.model(4)), reference::glmnet_fifth) < 1e-6);
  CHECK(distance(fitted(3, {.l1 = 0.025, .l2 = 0.025, .standardize = true}), reference::glmnet_softmax) < 1e-6);

  std::vector<std::size_t> folds(200);
  for (std::size_t i = 0; i < 200; ++i) folds[i] = i % 5;
  std::vector<double> strengths{0.2};
  while (strengths.size() < 8) strengths.push_back(strengths.back() / 2);
  const auto result =
      xl::cross_validate(data.x, data.y, {.strengths = strengths, .standardize = true, .tolerance = 1e-13},
                         {.fold_of_row = folds}, {.weights = peer_weights});
  CHECK(distance(result.scores, reference::glmnet_cv_losses) < 1e-6);
  CHECK(distance(result.standard_errors, reference::glmnet_cv_errors) < 1e-6);
  CHECK(distance({result.best_strength(), result.one_standard_error_strength()}, reference::glmnet_cv_choices) < 1e-12);
}

std::vector<double> all_metrics(const Labels& y, const xl::Values& p, const std::vector<int>& predicted) {
  const xl::MetricOptions options{.weights = peer_weights};
  const xl::ConfusionMatrix confusion = xl::confusion_matrix(y, predicted, peer_weights);
  return {xl::log_loss(y, p, options),
          xl::brier_score(y, p, options),
          xl::roc_auc(y, p, options),
          xl::average_precision(y, p, options),
          xl::accuracy(y, predicted, peer_weights),
          confusion.precision(),
          confusion.recall(),
          confusion.f1()};
}

TEST_CASE("weighted metrics of two classes, with ties, match scikit-learn") {
  const Labels y = draw({}).y;
  std::vector<double> p = uniforms(200, 0.05, 0.75, 4);
  std::vector<double> table;
  std::vector<int> predicted;
  for (std::size_t i = 0; i < 200; ++i) {
    p[i] = std::round(100 * (0.2 * y(i) + p[i])) / 100 + 0.001;
    table.insert(table.end(), {1 - p[i], p[i]});
    predicted.push_back(p[i] > 0.5 ? 1 : 0);
  }
  CHECK(distance(all_metrics(y, p, predicted), reference::sklearn_metrics_2) < 1e-11);
  CHECK(distance(all_metrics(y, table, predicted), reference::sklearn_metrics_2) < 1e-11);
  xl::CalibrationCurve curve = xl::calibration_curve(y, p, 5);
  curve.observed.insert(curve.observed.end(), curve.predicted.begin(), curve.predicted.end());
  CHECK(distance(curve.observed, reference::sklearn_calibration) < 1e-11);
}

TEST_CASE("weighted metrics of three classes match scikit-learn") {
  const Labels y = draw({.classes = 3}).y;
  std::vector<double> p = uniforms(600, 0.1, 1, 5);
  std::vector<int> predicted;
  for (std::size_t i = 0; i < 200; ++i) {
    const std::span row(&p[3 * i], 3);
    row[static_cast<std::size_t>(y(i))] += 0.3;
    const double total = row[0] + row[1] + row[2];
    for (double& value : row) value /= total;
    predicted.push_back(static_cast<int>(std::ranges::max_element(row) - row.begin()));
  }
  CHECK(distance(all_metrics(y, p, predicted), reference::sklearn_metrics_3) < 1e-11);
}

}  // namespace
