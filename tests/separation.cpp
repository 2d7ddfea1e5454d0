#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "support/ranks.hpp"
#include "support/simplex.hpp"
#include "support/terms.hpp"

namespace {

using namespace test;
using xl::Estimate;
using Columns = std::vector<std::size_t>;

TEST_CASE("table Q has an infinite slope and a finite intercept, under every covariance") {
  const Data q = table_q();
  for (const xl::SummaryOptions& options : {xl::SummaryOptions{.profile = true},
                                            {.covariance = xl::Covariance::hc0},
                                            {.covariance = xl::Covariance::hc1},
                                            {.clusters = {0, 1, 2, 3, 0, 1, 2, 3}}}) {
    const xl::Summary summary = xl::summarize(q.x, q.y, options);
    CHECK(summary.report.status == xl::Status::separated);
    CHECK(summary.terms[1].kind == Estimate::plus_infinity);
    CHECK(distance(estimates(summary), {-ln3, withheld}) < 1e-9);
    CHECK(errors(summary)[0] > 1);
    CHECK(errors(summary)[1] == withheld);
    CHECK(p_values(summary)[1] == withheld);
    CHECK_FALSE(summary.terms[1].interval());
    CHECK(summary.log_likelihood == near(std::log(0.25) + 3 * std::log(0.75), 1e-12));
    CHECK_REFUSED("separated", xl::probability_intervals(summary, q.x));
  }
}

TEST_CASE("a column coded 1 and 2 is seen to separate, even where its slope is lost in rounding") {
  Data data = draw({.rows = 300, .columns = 3});
  data.x = with_column(data.x, [](std::size_t i) { return i < 2 ? 2.0 : 1.0; });
  data.y(0) = data.y(1) = 1;
  for (const double far : {0.0, 45.0, 66.0, 300.0}) {
    const xl::FitOptions options{.start = xl::Start{.coefficients = {0, 0, 0, far}, .intercepts = {-far}}};
    for (const xl::FitReport& report :
         {Model().fit(data.x, data.y, options), Model().fit(data.x, data.y, xl::Lbfgs{}, options)}) {
      CAPTURE(far);
      CHECK(report.status == xl::Status::separated);
      CHECK(std::ranges::count(report.separating_columns, 3U) == 1);
    }
  }
}

TEST_CASE("Firth's fit to table Q adds a half to each cell") {
  const xl::Summary summary = xl::summarize(table_q().x, table_q().y, {.firth = true});
  CHECK(summary.report.converged());
  CHECK(distance(estimates(summary), {std::log(3.0 / 7), std::log(21.0)}) < 1e-8);
  CHECK(summary.model.predict_proba(table_q().x)(7, 1) == near(0.9, 1e-8));
  // With the slope at 0, the penalised likelihood is that of 6 events in 10.
  const double deviance = 2 * (1.5 * std::log(0.3) + 3.5 * std::log(0.7) + 4.5 * std::log(0.9) + 0.5 * std::log(0.1) -
                               6 * std::log(0.6) - 4 * std::log(0.4));
  CHECK(p_values(summary)[1] == near(std::erfc(std::sqrt(deviance / 2)), 1e-7));
}

TEST_CASE("a strong but finite effect raises no alarm") {
  // One row on the wrong side in a million.
  const xl::Summary rare =
      xl::summarize(Table{{0}, {0}, {1}, {1}}, std::vector{1, 0, 1, 0}, {}, {.weights = {1, 1e6, 1e6, 1}});
  CHECK(rare.report.converged());
  CHECK(estimates(rare)[1] == near(std::log(1e12), 1e-9));
  // Two rows overlap by a hair, and the others have scores in the hundreds.
  Data data{Table::from_shape({200, 1}), Labels::from_shape({200})};
  for (std::size_t i = 0; i < 200; ++i) {
    data.x(i, 0) = static_cast<double>(i) - 99.5;
    data.y(i) = i >= 100 ? 1 : 0;
  }
  data.x(99, 0) = 1e-4;
  data.x(100, 0) = -1e-4;
  const xl::Summary steep = xl::summarize(data.x, data.y);
  CHECK(steep.report.converged());
  CHECK(estimates(steep)[1] > 5);
  CHECK(p_values(steep)[1] > 0.5);
}

/// A few rows of small whole numbers, so that ties and separation are common.
Data small_table(Random& random, std::size_t classes) {
  const std::size_t columns = 1 + random.below(classes == 2 ? 4 : 2);
  Data data = draw({.rows = 4 + random.below(6 * columns * classes),
                    .columns = columns,
                    .classes = classes,
                    .seed = random.bits(),
                    .signal = 3 * random.uniform()});
  const double fineness = 0.6 + 1.5 * random.uniform();
  for (double& value : data.x) value = std::round(value * fineness);
  return data;
}

/// Checks the kind of each term, and counts it in `seen`. Returns whether any is not finite.
bool check_against_simplex(const Data& data, std::size_t classes, const xl::Summary& summary, std::vector<int>& seen) {
  constexpr Estimate kinds[] = {Estimate::finite, Estimate::plus_infinity, Estimate::minus_infinity,
                                Estimate::undetermined};
  bool is_separated = false;
  for (std::size_t t = 0; t < summary.terms.size(); ++t) {
    const std::size_t kind = (can_escape(data, classes, t, 1) ? 1U : 0U) + (can_escape(data, classes, t, -1) ? 2U : 0U);
    CHECK(summary.terms[t].kind == kinds[kind]);
    CHECK(summary.terms[t].std_error.has_value() == (kind == 0));
    ++seen[kind];
    is_separated = is_separated || kind != 0;
  }
  return is_separated;
}

TEST_CASE("the detector agrees with linear programming on small random tables") {
  Random random(7);
  std::vector<int> seen(4);
  for (int table = 0; table < 1500; ++table) {
    CAPTURE(table);
    const std::size_t classes = table % 3 == 2 ? 3 : 2;
    const Data data = small_table(random, classes);
    const xl::Summary summary = table % 2 == 0 ? xl::summarize(data.x, data.y) : xl::summarize(to_csr(data.x), data.y);
    if (summary.parameters < summary.terms.size()) continue;
    const bool is_separated = check_against_simplex(data, classes, summary, seen);
    CHECK(Model().fit(data.x, data.y).status == (is_separated ? xl::Status::separated : xl::Status::converged));
  }
  CHECK(std::ranges::min(seen) > 100);
}

/// Three classes and two long-tailed categories of five levels. The first also has a slope for each level.
Data crossed_table(Random& random) {
  constexpr std::size_t rows = 50;
  Data data{Table({rows, 13}, 0.0), Labels::from_shape({rows})};
  const auto level = [&] { return static_cast<std::size_t>(5 * std::pow(random.uniform(), 2)); };
  for (std::size_t i = 0; i < rows; ++i) {
    const std::size_t first = i < 10 ? i / 2 : level();
    const std::size_t second = i < 5 ? i : level();
    if (first > 0) data.x(i, first - 1) = 1;
    if (second > 0) data.x(i, 3 + second) = 1;
    data.x(i, 8 + first) = std::round(3 * random.normal());
    data.y(i) = static_cast<int>(i < 3 ? i : random.below(3));
  }
  return data;
}

TEST_CASE("it also agrees on crossed categories with slopes, whatever the weights and offsets") {
  Random random(11);
  std::vector<int> seen(4);
  for (std::uint64_t table = 0; table < 6; ++table) {
    CAPTURE(table);
    const Data data = crossed_table(random);
    xl::FitOptions fit;
    if (table % 2 == 1) fit.weights = uniforms(data.rows(), 0.01, 10, table);
    if (table % 3 == 1) fit.offsets = uniforms(3 * data.rows(), -2, 2, table);
    const xl::Summary summary =
        table % 4 < 2 ? xl::summarize(data.x, data.y, {}, fit) : xl::summarize(to_csr(data.x), data.y, {}, fit);
    if (summary.parameters == summary.terms.size()) check_against_simplex(data, 3, summary, seen);
  }
  CHECK(std::ranges::min(seen) > 5);
}

TEST_CASE("rare levels in a large table are infinite, and the rest is as without their rows") {
  const Data plain = draw({.rows = 30'000, .columns = 20});
  Data data = plain;
  for (std::size_t i = 0; i < 6; ++i) data.y(i) = i < 3 ? 0 : 1;
  data.x = with_column(with_column(data.x, [](std::size_t i) { return i < 3 ? 1.0 : 0.0; }),
                       [](std::size_t i) { return i >= 3 && i < 6 ? 1.0 : 0.0; });
  const xl::Summary summary = xl::summarize(data.x, data.y);
  CHECK(summary.term("x20").kind == Estimate::minus_infinity);
  CHECK(summary.term("x21").kind == Estimate::plus_infinity);
  CHECK(summary.report.separating_columns == std::vector<std::size_t>{20, 21});
  std::vector<double> weights(30'000, 1);
  std::fill_n(weights.begin(), 6, 0.0);
  const std::vector<double> found = errors(summary);
  CHECK(distance(std::span(found).first(21), errors(xl::summarize(plain.x, plain.y, {}, {.weights = weights}))) < 1e-9);
}

/// Checks the columns that a fit names, on dense and sparse storage, and those that a summary names.
void check_named(const Data& data, const Columns& expected) {
  CHECK(Model().fit(data.x, data.y).separating_columns == expected);
  CHECK(Model().fit(to_csr(data.x), data.y).separating_columns == expected);
  CHECK(xl::summarize(data.x, data.y).report.separating_columns == expected);
}

TEST_CASE("a column that leaks the label is named alone") {
  for (const std::size_t classes : {2U, 3U}) {
    for (const std::size_t rows : {24U, 2000U}) {
      Data data = draw({.rows = rows, .columns = 5, .classes = classes});
      data.x = with_column(data.x, [&](std::size_t i) { return 2000 - data.y(i) + std::sin(i) / 3; });
      check_named(data, {5});
      const xl::FitReport report = Model().fit(data.x, data.y);
      CHECK(report.message.find("by column 5,") != std::string::npos);
      CHECK((report.message.find("Firth") != std::string::npos) == (classes == 2));
      const xl::FitReport ridge = Model({.l2 = 1, .penalty_factors = {1, 0, 0, 0, 0, 0}}).fit(data.x, data.y);
      CHECK(ridge.separating_columns == Columns{5});
      CHECK(ridge.message.find("Firth") == std::string::npos);
    }
  }
}

TEST_CASE("columns that separate only together are named without the others") {
  Data data = draw({.rows = 1000, .columns = 30});
  for (std::size_t i = 0; i < data.rows(); ++i) data.y(i) = data.x(i, 4) - data.x(i, 17) + data.x(i, 22) > 0 ? 1 : 0;
  check_named(data, {4, 17, 22});
}

TEST_CASE("every rare level that separates is named, after a column that classifies all rows") {
  Data data = draw({.rows = 200, .columns = 3});
  for (const std::size_t row : {10U, 11U, 12U})
    data.x = with_column(data.x, [&](std::size_t i) { return i == row ? 1.0 : 0.0; });
  check_named(data, {3, 4, 5});
  data.x = with_column(data.x, [&](std::size_t i) { return data.y(i) + std::sin(i) / 3; });
  check_named(data, {6, 3, 4, 5});
}

TEST_CASE("a twin that differs in a few rows of one class separates together with its original") {
  Data data = draw({.rows = 500, .columns = 4});
  data.x = with_column(data.x, [&](std::size_t i) { return data.x(i, 1) + (data.y(i) == 1 && i < 20 ? 0x1p-12 : 0); });
  check_named(data, {1, 4});
  const xl::Summary summary = xl::summarize(data.x, data.y);
  CHECK(summary.term("x1").kind == Estimate::minus_infinity);
  CHECK(summary.term("x4").kind == Estimate::plus_infinity);
  CHECK(summary.term("x2").std_error.has_value());
}

/// One long-tailed category and unequal classes. The model is saturated, so each term is a log odds ratio of cells.
struct EmptyCells {
  static constexpr std::size_t levels = 80;
  static constexpr std::size_t classes = 6;
  static constexpr std::size_t rows = 1200;

  explicit EmptyCells(std::size_t reference_level) : reference(reference_level) {
    Random random(5);
    for (std::size_t i = 0; i < rows; ++i) {
      const auto level = i < levels ? i : static_cast<std::size_t>(levels * std::pow(random.uniform(), 3));
      const auto k = static_cast<std::size_t>(classes * std::pow(random.uniform(), 1.5));
      if (level != reference) data.x(i, level - (level > reference ? 1 : 0)) = 1;
      data.y(i) = static_cast<int>(k);
      ++counts(level, k);
    }
  }

  void check(const xl::Term& term) const {
    const auto k = static_cast<std::size_t>(term.label);
    std::vector<double> above{counts(reference, k)};
    std::vector<double> below{counts(reference, 0)};
    if (term.column) {
      const std::size_t level = *term.column + (*term.column >= reference ? 1 : 0);
      above = {counts(level, k), counts(reference, 0)};
      below = {counts(level, 0), counts(reference, k)};
    }
    const bool falls = std::ranges::min(above) == 0;
    const bool rises = std::ranges::min(below) == 0;
    const Estimate one_way = rises ? Estimate::plus_infinity : Estimate::minus_infinity;
    CHECK(term.kind == (rises != falls ? one_way : rises ? Estimate::undetermined : Estimate::finite));
    if (rises || falls) return;
    double estimate = 0;
    double variance = 0;
    for (std::size_t n = 0; n < above.size(); ++n) {
      estimate += std::log(above[n] / below[n]);
      variance += 1 / above[n] + 1 / below[n];
    }
    CHECK(term.estimate.value_or(withheld) == near(estimate, 1e-8, 1));
    CHECK(term.std_error.value_or(withheld) == near(std::sqrt(variance), 1e-8));
  }

  std::size_t reference;
  Data data{Table({rows, levels - 1}, 0.0), Labels::from_shape({rows})};
  Table counts = Table({levels, classes}, 0.0);
};

TEST_CASE("a softmax with many empty cells has Woolf's errors for the full cells, whatever the reference level") {
  for (const std::size_t reference : {0U, 50U, 79U}) {
    CAPTURE(reference);
    const EmptyCells cells(reference);
    REQUIRE(std::ranges::count(cells.counts, 0.0) > 100);
    for (const xl::Summary& summary :
         {xl::summarize(cells.data.x, cells.data.y), xl::summarize(to_csr(cells.data.x), cells.data.y)}) {
      CHECK(summary.report.status == xl::Status::separated);
      for (const xl::Term& term : summary.terms) cells.check(term);
    }
  }
}

TEST_CASE("a team finds the same empty cells") {
  const EmptyCells cells(79);
  const auto describe = [](const xl::Summary& summary) {
    std::string text = std::to_string(summary.deviance());
    for (const xl::Term& term : summary.terms) text += std::to_string(static_cast<int>(term.kind));
    return text;
  };
  const std::string alone = describe(xl::summarize(to_csr(cells.data.x), cells.data.y));
  const auto describe_share = [&](const xl::Team& team) {
    std::vector<std::size_t> rows;
    for (std::size_t i = team.rank(); i < EmptyCells::rows; i += team.size()) rows.push_back(i);
    const Data own = take_rows(cells.data, rows);
    return describe(xl::summarize(to_csr(own.x), own.y, {}, {.team = &team}));
  };
  for (const std::string& result : on_ranks(3, describe_share)) CHECK(result == alone);
}

}  // namespace
