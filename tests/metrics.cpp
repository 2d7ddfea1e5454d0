// Metrics on tables small enough to work by hand.

#include <cmath>
#include <vector>

#include "support/checks.hpp"

namespace {

using namespace test;

TEST_CASE("tied scores move the ROC curve together") {
  const std::vector y{0, 1, 0, 1, 1};
  const xl::Values scores{-2, 0.5, 0.5, 3, 0.5};
  const xl::RocCurve curve = xl::roc_curve(y, scores);
  CHECK(distance(curve.false_positive_rates, {0, 0, 0.5, 1}) == 0);
  CHECK(distance(curve.true_positive_rates, {0, 1.0 / 3, 1, 1}) == 0);
  CHECK(curve.thresholds[2] == 0.5);
  CHECK(xl::roc_auc(y, scores) == near(5.0 / 6, 1e-15));  // of six pairs, four won and two tied
  CHECK(xl::roc_auc(y, scores, {.positive = 0}) == near(1.0 / 6, 1e-15));
  CHECK(xl::roc_auc(y, scores, {.weights = {0, 1, 1, 1, 1}}) == near(2.0 / 3, 1e-15));
}

TEST_CASE("a confusion matrix counts weights by true and predicted label") {
  const auto matrix = xl::confusion_matrix(std::vector{5, 5, 7, 7}, std::vector{5, 9, 5, 7}, {1, 2, 3, 4});
  CHECK(matrix.classes() == std::vector<std::int64_t>{5, 7, 9});
  CHECK(matrix.count(5, 9) == 2);
  CHECK(matrix.count(9, 5) == 0);
  CHECK(matrix.precision(5) == 0.25);
  CHECK(matrix.recall(7) == near(4.0 / 7, 1e-15));
  CHECK(matrix.recall(9) == 0);
}

TEST_CASE("a weighted calibration curve leaves out empty bins") {
  const auto curve = xl::calibration_curve(std::vector{0, 1, 1}, {0.1, 0.2, 0.9}, 4, {.weights = {3, 1, 2}});
  CHECK(distance(curve.predicted, {0.125, 0.9}) < 1e-15);
  CHECK(distance(curve.observed, {0.25, 1}) == 0);
  CHECK(distance(curve.weight, {4, 2}) == 0);
}

TEST_CASE("metrics refuse what they cannot judge") {
  const std::vector y{0, 1, 1};
  CHECK_REFUSED("row 1 has 1.5", xl::log_loss(y, {0.5, 1.5, 0.5}));
  CHECK_REFUSED("finite", xl::roc_auc(y, {0.5, std::nan(""), 0.5}));
  CHECK_REFUSED("2 predictions", xl::brier_score(y, {0.5, 0.5}));
  CHECK_REFUSED("positive", xl::roc_auc(std::vector{0, 1, 2}, {1, 2, 3}));
  CHECK_REFUSED("both", xl::roc_auc(std::vector{1, 1}, {1, 2}, {.classes = {0, 1}}));
  CHECK(xl::log_loss(std::vector{1, 1}, {0.5, 0.5}, {.classes = {0, 1}}) == near(std::log(2), 1e-15));
}

}  // namespace
