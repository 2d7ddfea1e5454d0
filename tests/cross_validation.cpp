#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include <xlogistic/model/hypergeometric.hpp>

#include "support/oracle.hpp"

namespace {

using namespace test;

std::vector<std::size_t> rows_where(const std::vector<std::size_t>& folds, std::size_t fold, bool inside) {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < folds.size(); ++i) {
    if ((folds[i] == fold) == inside) rows.push_back(i);
  }
  return rows;
}

double measure(xl::Metric metric, const Model& model, const Data& data) {
  if (metric == xl::Metric::auc) return xl::roc_auc(data.y, model.predict_proba(data.x));
  if (metric == xl::Metric::brier) return xl::brier_score(data.y, model.predict_proba(data.x));
  return metric == xl::Metric::accuracy ? model.accuracy(data.x, data.y) : model.log_loss(data.x, data.y);
}

TEST_CASE("cross-validation equals fitting copies of the training rows") {
  for (const xl::Metric metric : {xl::Metric::log_loss, xl::Metric::auc, xl::Metric::accuracy, xl::Metric::brier}) {
    for (const std::size_t classes : {2U, 3U}) {
      const Data data = draw({.rows = 150, .columns = 12, .classes = classes, .signal = 1.5});
      const xl::PathOptions options{.l1_ratio = 0.8, .count = 8, .standardize = true, .tolerance = 1e-13};
      const auto result = xl::cross_validate(data.x, data.y, options, {.folds = 3, .metric = metric});
      CHECK(result.converged);
      std::vector<double> means(8);
      for (std::size_t fold = 0; fold < 3; ++fold) {
        const std::vector<std::size_t> rows = rows_where(result.fold_of_row, fold, true);
        const Data training = take_rows(data, rows_where(result.fold_of_row, fold, false));
        const Data held_out = take_rows(data, rows);
        for (std::size_t s = 0; s < 8; ++s) {
          Model model(options.at(result.path.strengths()[s]));
          model.fit(training.x, training.y, xl::Automatic{.tolerance = 1e-13});
          means[s] += measure(metric, model, held_out) / 3;
          if (s == result.best)
            CHECK(distance(model.predict_proba(held_out.x), take_rows({result.out_of_fold, data.y}, rows).x) < 1e-5);
        }
      }
      CHECK(distance(result.scores, means) < 1e-5);
      const bool higher_wins = metric == xl::Metric::auc || metric == xl::Metric::accuracy;
      CHECK(result.scores[result.best] == near(higher_wins ? std::ranges::max(means) : std::ranges::min(means), 1e-4));
      CHECK(result.one_standard_error <= result.best);
      CHECK(distance(result.model, result.path.model(result.best)) == 0);
    }
  }
}

TEST_CASE("nothing of a held-out fold reaches its fit") {
  Data data = draw({.rows = 120, .columns = 10});
  std::vector<int> folds(120);
  for (std::size_t i = 0; i < 120; ++i) folds[i] = static_cast<int>(i % 4);
  const auto first_row = [&] {
    const xl::PathOptions options{.strengths = {0.02}, .standardize = true, .tolerance = 1e-13};
    return xl::cross_validate(data.x, data.y, options, {.fold_of_row = folds}, {.class_weights = {.balanced = true}})
        .out_of_fold(0, 1);
  };
  const double before = first_row();
  for (std::size_t i = 4; i < 120; i += 4) {
    data.y(i) = 1;
    for (std::size_t j = 0; j < 10; ++j) data.x(i, j) = 1000 * data.x(i, j) + 50;
  }
  CHECK(first_row() == near(before, 1e-9));
  data.x(1, 0) += 5;
  CHECK(first_row() != near(before, 1e-6));
}

TEST_CASE("folds are stratified and seeded, and keep groups whole") {
  const Data data = draw({.rows = 203, .classes = 3});
  const auto folds_of = [&](const xl::CrossValidationOptions& options) {
    return xl::cross_validate(data.x, data.y, {.count = 2}, options).fold_of_row;
  };
  const std::vector<std::size_t> folds = folds_of({.folds = 5});
  for (int label = 0; label < 3; ++label) {
    std::vector<int> counts(5);
    for (std::size_t i = 0; i < 203; ++i) counts[folds[i]] += data.y(i) == label ? 1 : 0;
    CHECK(std::ranges::max(counts) - std::ranges::min(counts) <= 1);
  }
  CHECK(folds == folds_of({.folds = 5}));
  CHECK(folds != folds_of({.folds = 5, .seed = 1}));
  std::vector<std::size_t> groups(203);
  for (std::size_t i = 0; i < 203; ++i) groups[i] = i % 23;
  const std::vector<std::size_t> grouped = folds_of({.folds = 4, .groups = groups});
  CHECK(std::equal(grouped.begin() + 23, grouped.end(), grouped.begin()));
  CHECK(std::set(grouped.begin(), grouped.end()).size() == 4);
}

TEST_CASE("groups and folds keep every digit of their ids") {
  const Data data = draw({});
  std::vector<std::int64_t> ids(200);
  for (std::size_t i = 0; i < 200; ++i) ids[i] = 1'700'000'000'000'000'000 + 10 * static_cast<std::int64_t>(i % 100);
  CHECK(xl::cross_validate(data.x, data.y, {.count = 2}, {.folds = 100, .groups = ids}).folds == 100);
  CHECK(xl::cross_validate(data.x, data.y, {.count = 2}, {.fold_of_row = ids}).fold_of_row[199] == 99);
}

TEST_CASE("hypergeometric draws have the right mean and variance") {
  constexpr int runs = 20'000;
  Random random(1);
  for (const auto& [marked, drawn, all] :
       {std::array{1.0, 3.0, 10.0}, {8, 7, 10}, {200, 450, 4500}, {3e14, 1e14, 1e15}}) {
    const double mean = drawn * marked / all;
    const double deviation = std::sqrt(mean * (1 - marked / all) * (all - drawn) / (all - 1));
    double sum = 0;
    double squares = 0;
    for (int run = 0; run < runs; ++run) {
      const double z = (xl::detail::draw_hypergeometric(random, marked, drawn, all) - mean) / deviation;
      sum += z;
      squares += z * z;
    }
    CHECK(std::abs(sum / runs) < 0.03);
    CHECK(squares / runs == near(1, 0.04));
  }
}

TEST_CASE("counts are shared out among the folds as their observations would be") {
  const Data data = draw({.rows = 30, .columns = 3});
  std::vector<std::size_t> counts(30);
  std::vector<std::size_t> repeated;
  for (std::size_t i = 0; i < 30; ++i) repeated.insert(repeated.end(), counts[i] = i % 5, i);
  const Data copies = take_rows(data, repeated);
  const xl::PathOptions path{.strengths = {0.02}, .tolerance = 1e-13};
  // Leaving one observation out leaves nothing to chance.
  for (const bool balanced : {false, true}) {
    const auto counted = xl::cross_validate(data.x, data.y, path, {.folds = 60},
                                            {.weights = counts, .class_weights = {.balanced = balanced}});
    const auto plain =
        xl::cross_validate(copies.x, copies.y, path, {.folds = 60}, {.class_weights = {.balanced = balanced}});
    CHECK(distance(counted.scores, plain.scores) < 1e-6);
    CHECK(distance(counted.standard_errors, plain.standard_errors) < 1e-6);
    CHECK(distance(take_rows({counted.out_of_fold, data.y}, repeated).x, plain.out_of_fold) < 1e-5);
  }
  // With few folds they differ as much as random ones do. Evenly split counts would make them all alike.
  double of_counts = 0;
  double of_copies = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    of_counts +=
        xl::cross_validate(data.x, data.y, path, {.folds = 3, .seed = seed}, {.weights = counts}).standard_errors[0];
    of_copies += xl::cross_validate(copies.x, copies.y, path, {.folds = 3, .seed = seed}).standard_errors[0];
  }
  CHECK(of_counts == near(of_copies, 0.2));
}

TEST_CASE("huge counts are shared out too, and sampling weights are not") {
  const Table x{{0}, {0}, {1}, {1}};
  const std::vector y{1, 0, 1, 0};
  for (const double scale : {1e9, 1e15, 1e100}) {
    const auto result =
        xl::cross_validate(x, y, {.strengths = {1e-9}}, {}, {.weights = {scale, 3 * scale, 3 * scale, scale}});
    CHECK(result.scores[0] == near(-(std::log(0.25) + 3 * std::log(0.75)) / 4, 1e-5));
  }
  CHECK_REFUSED("4 rows, too few", xl::cross_validate(x, y, {}, {}, {.weights = {10.5, 30, 30, 10}}));
  CHECK_REFUSED("4 rows, too few",
                xl::cross_validate(x, y, {}, {.weight_kind = xl::WeightKind::sampling}, {.weights = {10, 30, 30, 10}}));
  CHECK_REFUSED("8 observations, too few", xl::cross_validate(x, y, {}, {}, {.weights = {1, 3, 3, 1}}));
}

TEST_CASE("a class needs only two rows, and the AUC comes from the folds that have it") {
  Data data = draw({.rows = 40});
  for (std::size_t i = 0; i < 40; ++i) data.y(i) = i < 2 ? 1 : 0;
  const auto result = xl::cross_validate(data.x, data.y, {.strengths = {0.01}}, {.metric = xl::Metric::auc});
  double mean = 0;
  for (std::size_t event = 0; event < 2; ++event) {
    const Data held_out =
        take_rows({result.out_of_fold, data.y}, rows_where(result.fold_of_row, result.fold_of_row[event], true));
    mean += xl::roc_auc(held_out.y, held_out.x) / 2;
  }
  CHECK(result.scores[0] == near(mean, 1e-9));
  // The null model that leaves out an event predicts 1/39, and otherwise 2/39.
  CHECK(xl::cross_validate(data.x, data.y, {.strengths = {100}}, {.folds = 40}).scores[0] ==
        near(-(2 * std::log(1.0 / 39) + 38 * std::log(37.0 / 39)) / 40, 1e-6));
  CHECK_REFUSED("has an AUC", xl::cross_validate(data.x, data.y, {}, {.folds = 40, .metric = xl::Metric::auc}));
}

TEST_CASE("folds that cannot work are refused before any fit") {
  const Data data{draw({.rows = 10}).x, {0, 0, 0, 1, 0, 0, 0, 0, 0, 0}};
  bool fitted = false;
  const xl::FitOptions watch{.progress = [&](const xl::Progress& /*progress*/) { return fitted = true; }};
  CHECK_REFUSED("class 1 has 1 row, too few for 5 folds", xl::cross_validate(data.x, data.y, {}, {.folds = 5}, watch));
  CHECK_REFUSED("all rows of class 1 are in fold 1",
                xl::cross_validate(data.x, data.y, {}, {.fold_of_row = {0, 1, 0, 1, 0, 1, 0, 1, 0, 1}}, watch));
  CHECK_REFUSED("at least 2", xl::cross_validate(data.x, data.y, {}, {.folds = 1}, watch));
  CHECK_REFUSED("1 groups", xl::cross_validate(data.x, data.y, {}, {.groups = std::vector<int>(10)}, watch));
  CHECK_FALSE(fitted);
}

}  // namespace
