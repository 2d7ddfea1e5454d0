#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/values.hpp"
#include "support/data.hpp"
#include "support/terms.hpp"

namespace {

using namespace test;
using xl::Covariance;

const std::vector<double> errors_of_a{std::sqrt(4.0 / 3), std::sqrt(8.0 / 3)};

std::vector<std::size_t> cluster_ids(std::size_t rows) {
  std::vector<std::size_t> ids(rows);
  for (std::size_t i = 0; i < rows; ++i) ids[i] = i % 23;
  return ids;
}

TEST_CASE("tail probabilities keep their digits") {
  // Tabulated values of the normal distribution.
  CHECK(xl::detail::normal_tails(10) == near(1.52397060483211e-23, 1e-12));
  CHECK(xl::detail::normal_tails(-30) == near(9.81342785429637e-198, 1e-11));
  CHECK(xl::detail::normal_bound(0.95) == near(1.959963984540054, 1e-14));
  std::vector<double> logarithms;
  for (const auto& [statistic, degrees] :
       {std::pair{0.3, 1U}, {11.0, 5U}, {400.0, 6U}, {2100.0, 2001U}, {3000.0, 1000U}}) {
    logarithms.push_back(std::log(xl::detail::chi_squared_tail(statistic, degrees)));
  }
  CHECK(distance(logarithms, reference::scipy_log_chi_squared_tails) < 1e-8);
}

TEST_CASE("Student's t matches R") {
  std::vector<double> logarithms;
  for (const auto& [t, degrees] : {std::pair{0.5, 1U},
                                   {12.0, 2U},
                                   {2.1, 23U},
                                   {1.5, 339U},
                                   {-1.9, 341U},
                                   {40.0, 5000U},
                                   {1.7, 10'000'000U},
                                   {1.8, 10'000'000U},
                                   {1e20, 3U},
                                   {0.0, 4U}}) {
    logarithms.push_back(std::log(xl::detail::student_tails(t, degrees)));
  }
  // log(2 * pt(-abs(t), degrees)), and qt(0.975, degrees).
  CHECK(distance(logarithms,
                 {-0.349794717502086, -4.9801642366552, -3.05979065082282, -2.00585566752932, -2.84255692933051,
                  -697.855870211934, -2.41764856809767, -2.63302619657141, -137.364234960038, 0}) < 1e-8);
  CHECK(xl::detail::WaldDistribution(0.95, 1).bound() == near(12.70620473617469, 1e-12));
  CHECK(xl::detail::WaldDistribution(0.95, 23).bound() == near(2.06865761041905, 1e-12));
}

TEST_CASE("table A's summary, in any units and as weighted rows") {
  const xl::Summary summary = xl::summarize(table_a().x, table_a().y, {.names = {"dose"}});
  CHECK(distance(estimates(summary), {-ln3, ln9}) < 1e-9);
  CHECK(distance(errors(summary), errors_of_a) < 1e-9);
  CHECK(summary.covariance(0, 1) == near(-4.0 / 3, 1e-9));
  CHECK(summary.term("dose").odds_ratio().value_or(0) == near(9, 1e-9));
  CHECK(summary.log_likelihood == near(2 * std::log(0.25) + 6 * std::log(0.75), 1e-12));
  CHECK(summary.null_deviance() == near(16 * std::log(2), 1e-12));
  const xl::Summary weighted =
      xl::summarize(Table{{0}, {0}, {1}, {1}}, std::vector{1, 0, 1, 0}, {}, {.weights = {1, 3, 3, 1}});
  CHECK(distance(errors(weighted), errors_of_a) < 1e-9);
  CHECK(weighted.bic().value_or(0) == near(summary.bic().value_or(1), 1e-12));
  CHECK(distance(estimates(xl::summarize(table_a().x, table_a().y, {.base_class = 1})), {ln3, -ln9}) < 1e-9);

  const std::vector<double> limits = profile_limits(xl::summarize(table_a().x, table_a().y, {.profile = true}));
  for (const auto& [scale, shift] : {std::pair{1e-200, 0.0}, {1e120, 0.0}, {1.0, 1.7e9}}) {
    Data data = table_a();
    transform_column(data.x, 0, scale, shift);
    const xl::Summary moved = xl::summarize(to_csr(data.x), data.y, {.profile = true});
    CHECK(errors(moved)[1] * scale == near(errors_of_a[1], 1e-8));
    CHECK(profile_limits(moved)[3] * scale == near(limits[3], 1e-7));
    const double upper = 1 / (1 + std::exp(ln3 - 1.959963984540054 * errors_of_a[0]));
    CHECK(xl::probability_intervals(moved, data.x).upper(0, 1) == near(upper, 1e-5));
  }
}

TEST_CASE("a table of two groups by six classes has log odds ratios with Woolf's errors") {
  constexpr std::size_t classes = 6;
  const std::vector<double> counts = {31, 4, 88, 17, 56, 9, 12, 73, 3, 40, 25, 61};
  Data data{Table::from_shape({2 * classes, 1}), Labels::from_shape({2 * classes})};
  for (std::size_t i = 0; i < 2 * classes; ++i) {
    data.x(i, 0) = i < classes ? 0 : 1;
    data.y(i) = static_cast<int>(i % classes);
  }
  for (const xl::Summary& summary : {xl::summarize(data.x, data.y, {}, {.weights = counts}),
                                     xl::summarize(to_csr(data.x), data.y, {}, {.weights = counts})}) {
    for (std::size_t k = 1; k < classes; ++k) {
      const double cells[] = {counts[classes + k], counts[0], counts[classes], counts[k]};
      CHECK(estimates(summary)[2 * k - 1] == near(std::log(cells[0] * cells[1] / (cells[2] * cells[3])), 1e-7, 1));
      CHECK(errors(summary)[2 * k - 1] ==
            near(std::sqrt(1 / cells[0] + 1 / cells[1] + 1 / cells[2] + 1 / cells[3]), 1e-7));
    }
  }
}

TEST_CASE("aliased and constant columns are named, and the rest is estimated") {
  const Data a = table_a();
  const Table x =
      with_column(with_column(a.x, [](std::size_t) { return 5.0; }), [&](std::size_t i) { return 1 - a.x(i, 0); });
  for (const bool firth : {false, true}) {
    const xl::Summary summary = xl::summarize(x, a.y, {.firth = firth, .diagnostics = true});
    CHECK(summary.term("x1").kind == xl::Estimate::constant);
    CHECK(summary.term("x2").kind == xl::Estimate::aliased);
    CHECK(summary.parameters == 2);
    CHECK(summary.variance_inflation[0] == near(1, 1e-9));
    CHECK(distance(estimates(summary),
                   {firth ? std::log(3.0 / 7) : -ln3, firth ? std::log(49.0 / 9) : ln9, withheld, withheld}) < 1e-8);
  }
  // With no intercept, the constant column is one.
  const xl::Summary own = xl::summarize(Model({.intercept = false}), x, a.y, {.profile = true});
  CHECK(distance(errors(own), {errors_of_a[1], errors_of_a[0] / 5, withheld}) < 1e-9);
  CHECK(5 * profile_limits(own)[2] == near(profile_limits(xl::summarize(a.x, a.y, {.profile = true}))[0], 1e-7));
}

TEST_CASE("errors, marginal effects and diagnostics of two classes match statsmodels") {
  const Data data = draw({});
  const xl::FitOptions fit{.offsets = uniforms(200, -1, 1, 3)};
  const xl::Summary summary = xl::summarize(data.x, data.y, {.diagnostics = true}, fit);
  CHECK(distance(errors(summary), reference::statsmodels_errors_2) < 1e-8);
  CHECK(distance(p_values(summary), reference::statsmodels_p_values_2) < 1e-8);
  CHECK(distance({summary.deviance(), summary.null_deviance(), summary.aic().value_or(0), summary.bic().value_or(0)},
                 reference::statsmodels_fit_2) < 1e-7);
  CHECK(distance(std::span(summary.leverage).first(8), reference::statsmodels_leverage) < 1e-8);
  CHECK(distance(std::span(summary.cooks_distance).first(8), reference::statsmodels_cooks_distance) < 1e-8);
  CHECK(distance(summary.variance_inflation, reference::statsmodels_inflation) < 1e-8);
  const xl::ProbabilityIntervals intervals = xl::probability_intervals(summary, data.x, {.offsets = fit.offsets});
  CHECK(distance({intervals.lower(3, 1), intervals.upper(3, 1)}, reference::statsmodels_probability_interval) < 1e-8);
  CHECK(intervals.lower(3, 0) == near(1 - intervals.upper(3, 1), 1e-12));
}

TEST_CASE("robust errors, marginal effects and tests match statsmodels, for two and three classes") {
  for (const std::size_t classes : {2U, 3U}) {
    const Data data = draw({.classes = classes});
    const xl::Summary plain = xl::summarize(data.x, data.y, {.marginal_effects = true});
    std::vector<double> all = errors(plain);
    const auto append = [&](const std::vector<double>& more) { all.insert(all.end(), more.begin(), more.end()); };
    append(errors(xl::summarize(data.x, data.y, {.covariance = Covariance::hc0})));
    append(errors(xl::summarize(to_csr(data.x), data.y, {.covariance = Covariance::hc1})));
    append(errors(xl::summarize(data.x, data.y, {.clusters = cluster_ids(200)})));
    append(figures(plain.marginal_effects, &xl::Term::estimate));
    append(figures(plain.marginal_effects, &xl::Term::std_error));
    const xl::LikelihoodRatioTest null = plain.against_null.value_or(xl::LikelihoodRatioTest{});
    const xl::Summary smaller = xl::summarize(Table(xt::view(data.x, xt::all(), xt::range(0, 4))), data.y);
    append({plain.mcfadden_r2(), null.statistic, std::log(null.p_value),
            xl::likelihood_ratio_test(smaller, plain).p_value});
    CHECK(distance(all, classes == 2 ? reference::statsmodels_inference_2 : reference::statsmodels_inference_3) < 1e-6);
    CHECK_REFUSED("fewer parameters", xl::likelihood_ratio_test(plain, smaller));
    CHECK_REFUSED("different rows", xl::likelihood_ratio_test(xl::summarize(table_a().x, table_a().y), plain));
  }
}

TEST_CASE("frequency weights equal repeated rows under every covariance") {
  for (const std::size_t classes : {2U, 3U}) {
    const Data data = draw({.rows = 120, .columns = 3, .classes = classes});
    std::vector<std::size_t> counts(120);
    std::vector<std::size_t> repeated;
    for (std::size_t i = 0; i < 120; ++i) repeated.insert(repeated.end(), counts[i] = (i + 1) % 4, i);
    const Data copies = take_rows(data, repeated);
    const auto check = [&](xl::SummaryOptions options, const xl::Ids& clusters_of_copies = {}) {
      options.marginal_effects = true;
      const xl::Summary weighted = xl::summarize(data.x, data.y, options, {.weights = counts});
      options.clusters = clusters_of_copies;
      const xl::Summary plain = xl::summarize(copies.x, copies.y, options);
      CHECK(distance(weighted.covariance, plain.covariance) < 1e-8);
      CHECK(distance(profile_limits(weighted), profile_limits(plain)) < 1e-6);
      CHECK(distance(p_values(weighted), p_values(plain)) < 1e-6);
      CHECK(distance(figures(weighted.marginal_effects, &xl::Term::std_error),
                     figures(plain.marginal_effects, &xl::Term::std_error)) < 1e-8);
    };
    check({.profile = true});
    check({.covariance = Covariance::hc1});
    check({.clusters = xl::detail::all_indices(120)}, repeated);
    if (classes == 2) check({.firth = true});
  }
}

TEST_CASE("another base class gives the contrasts with it") {
  const Data data = draw({.columns = 2, .classes = 3});
  const xl::Summary first = xl::summarize(data.x, data.y, {.profile = true});
  const xl::Summary last = xl::summarize(data.x, data.y, {.base_class = 2, .profile = true});
  CHECK(estimates(last)[1] == near(-estimates(first)[4], 1e-9));
  CHECK(errors(last)[1] == near(errors(first)[4], 1e-9));
  CHECK(profile_limits(last)[2] == near(-profile_limits(first)[9], 1e-6));
  CHECK(last.term("x0", 1).estimate.value_or(0) == near(estimates(first)[1] - estimates(first)[4], 1e-9));
  CHECK_REFUSED("label", last.term("x0"));
}

TEST_CASE("a penalised fit gets no p-values, and a rough fit is finished first") {
  const Data a = table_a();
  for (const xl::ModelOptions& options : {xl::ModelOptions{.l2 = 0.1}, {.l1 = 0.01}, {.upper_bounds = {1}}}) {
    Model model(options);
    model.fit(a.x, a.y);
    const xl::Summary summary = xl::summarize(model, a.x, a.y);
    CHECK(estimates(summary)[1] == near(model.coefficients()(0, 0), 1e-5));
    CHECK(distance(p_values(summary), {withheld, withheld}) == 0);
    CHECK(summary.log_likelihood == near(-8 * model.log_loss(a.x, a.y), 1e-6));
    CHECK_FALSE(summary.aic());
    CHECK(summary.message.find("penalty") != std::string::npos);
    CHECK_REFUSED("penalty", xl::probability_intervals(summary, a.x));
  }
  xl::LogisticRegression<float> rough;
  rough.fit(a.x, a.y, xl::SgdAscent{.epochs = 1});
  CHECK(distance(errors(xl::summarize(rough, a.x, a.y)), errors_of_a) < 1e-9);
}

TEST_CASE("a summary refuses what would mislead") {
  const Data a = table_a();
  CHECK_REFUSED("2 names", xl::summarize(a.x, a.y, {.names = {"a", "b"}}));
  CHECK_REFUSED("level", xl::summarize(a.x, a.y, {.level = 95}));
  CHECK_REFUSED("base class 7", xl::summarize(a.x, a.y, {.base_class = 7}));
  CHECK_REFUSED("needs `clusters`", xl::summarize(a.x, a.y, {.covariance = Covariance::clustered}));
  CHECK_REFUSED("2 clusters", xl::summarize(a.x, a.y, {.clusters = std::vector<int>(8)}));
  CHECK_REFUSED("classical", xl::summarize(a.x, a.y, {.covariance = Covariance::hc0, .profile = true}));
  CHECK_REFUSED("class weights", xl::summarize(a.x, a.y, {}, {.class_weights = {.balanced = true}}));
  CHECK_REFUSED("two classes", xl::summarize(a.x, std::vector{0, 1, 2, 0, 1, 2, 0, 1}, {.firth = true}));
  CHECK_REFUSED("own penalty", xl::summarize(Model({.l2 = 1}), a.x, a.y, {.firth = true}));
}

TEST_CASE("a summary prints as a table") {
  const xl::Summary summary = xl::summarize(table_a().x, table_a().y, {.names = {"größe\n"}});
  const std::string text = to_string(summary);
  CHECK(text.find("term         estimate  std. error        z  p-value     2.5 %   97.5 %\n"
                  "(intercept)  -1.09861      1.1547  -0.9514    0.341  -3.36178  1.16456\n"
                  "größe         2.19722     1.63299    1.346    0.178  -1.00338  5.39783\n") != std::string::npos);
  CHECK(odds_ratio_table(summary).find("0.333333") != std::string::npos);
  CHECK(to_string(xl::summarize(table_q().x, table_q().y)).find("+inf") != std::string::npos);
}

TEST_CASE("sampling weights get design-based errors, whatever their scale") {
  // A saturated model: each group's log-odds has the variance Σ w²(y - p)²/(Σ w·p(1 - p))².
  const Table x{{0}, {0}, {0}, {1}, {1}, {1}};
  const std::vector y{1, 0, 0, 1, 1, 0};
  const std::vector<double> whole{2, 1, 5, 3, 3, 2};
  const double first = (4 * 9.0 / 16 + 26.0 / 16) / (1.5 * 1.5);
  const double second = (18.0 / 16 + 4 * 9.0 / 16) / (1.5 * 1.5);
  const auto expected = [&](double factor) {
    return std::vector{std::sqrt(factor * first), std::sqrt(factor * (first + second))};
  };
  const xl::Summary said = xl::summarize(x, y, {.weight_kind = xl::WeightKind::sampling}, {.weights = whole});
  CHECK(distance(errors(said), expected(6.0 / 5)) < 1e-7);
  CHECK(to_string(said).find("sampling weights: 6 rows stand for 16 people") != std::string::npos);
  CHECK(to_string(xl::summarize(x, y, {}, {.weights = whole})).find("counts: 6 rows stand for 16 ") !=
        std::string::npos);
  for (const double scale : {1e-150, 0.01, 1234.567}) {
    std::vector<double> weights = whole;
    for (double& weight : weights) weight *= scale;
    const xl::FitOptions fit{.weights = weights};
    const xl::Summary summary = xl::summarize(x, y, {.diagnostics = true}, fit);
    CHECK(summary.covariance_kind == Covariance::design_based);
    CHECK(distance(errors(summary), expected(6.0 / 5)) < 1e-7);
    CHECK(summary.degrees_of_freedom == 5U);
    CHECK(distance(summary.leverage, {2.0 / 8, 1.0 / 8, 5.0 / 8, 3.0 / 8, 3.0 / 8, 2.0 / 8}) < 1e-7);
    CHECK_FALSE((summary.aic() || summary.bic() || summary.against_null));
    CHECK(distance(errors(xl::summarize(x, y, {.covariance = Covariance::hc0}, fit)), expected(1)) < 1e-7);
    CHECK(distance(errors(xl::summarize(x, y, {.covariance = Covariance::hc1}, fit)), expected(6.0 / 4)) < 1e-7);
    CHECK_REFUSED("sampling weights", xl::summarize(x, y, {.profile = true}, fit));
    CHECK_REFUSED("sampling weights", xl::summarize(x, y, {.firth = true}, fit));
    CHECK_REFUSED("sampling weights", xl::likelihood_ratio_test(summary, summary));
    const xl::Summary counted = xl::summarize(x, y, {.weight_kind = xl::WeightKind::counts}, fit);
    CHECK(errors(counted)[0] == near(std::sqrt(1 / (1.5 * scale)), 1e-6));
  }
}

TEST_CASE("design-based errors of a softmax are those of a cluster for each row") {
  const Data data = draw({.classes = 3});
  std::vector<double> weights = uniforms(200, 0, 50, 2);
  weights[7] = 0;
  const xl::Summary design = xl::summarize(data.x, data.y, {}, {.weights = weights});
  const xl::Summary clustered =
      xl::summarize(data.x, data.y, {.clusters = xl::detail::all_indices(200)}, {.weights = weights});
  CHECK(distance(design.covariance, clustered.covariance) < 1e-10);
  CHECK(distance(p_values(design), p_values(clustered)) < 1e-10);
}

TEST_CASE("imputed cells leave estimates only") {
  for (const bool firth : {false, true}) {
    const xl::Summary summary =
        xl::summarize(table_a().x, table_a().y, {.firth = firth, .profile = true, .imputed = true});
    CHECK(estimates(summary)[1] == near(firth ? std::log(49.0 / 9) : ln9, 1e-8));
    CHECK(distance(errors(summary), {withheld, withheld}) == 0);
    CHECK(distance(p_values(summary), {withheld, withheld}) == 0);
    CHECK_FALSE((summary.terms[1].interval() || summary.against_null || summary.aic()));
    CHECK(summary.message.find("imputation") != std::string::npos);
  }
}

TEST_CASE("ids are compared exactly, and few clusters get Student's t") {
  const Data data = draw({});
  std::vector<std::int64_t> large(200);
  std::vector<std::uint64_t> largest(200);
  std::vector<std::string> texts(200);
  for (std::size_t i = 0; i < 200; ++i) {
    large[i] = 1'700'000'000'000'000'000 + 10 * static_cast<std::int64_t>(i % 23);
    largest[i] = UINT64_MAX - i % 23;
    texts[i] = "1.1" + std::string(i % 23, '0');
  }
  const xl::Summary plain = xl::summarize(data.x, data.y, {.clusters = cluster_ids(200)});
  for (const xl::Ids& ids : {xl::Ids(large), xl::Ids(largest), xl::Ids(texts)}) {
    const xl::Summary summary = xl::summarize(data.x, data.y, {.clusters = ids});
    CHECK(summary.clusters == 23);
    CHECK(distance(errors(summary), errors(plain)) < 1e-12);
  }
  CHECK(plain.terms[1].wald.value_or(xl::Interval{}).upper ==
        near(estimates(plain)[1] + 2.073873 * errors(plain)[1], 1e-6));
  CHECK(to_string(plain).find("23 clusters") != std::string::npos);
  CHECK(distance(xl::Ids{"b", "a", "b"}, {1, 0, 1}) == 0);
  CHECK(distance(xl::Ids{2.5, -0.0, 0}, {1, 0, 0}) == 0);
  CHECK(distance(xl::Ids{1'700'000'000'000'000'001, 1'700'000'000'000'000'000}, {1, 0}) == 0);
  CHECK(distance(xl::Ids(xl::Values(Labels{7, 3, 7} * 2)), {1, 0, 1}) == 0);
  CHECK_REFUSED("clusters has inf at row 1",
                xl::summarize(table_a().x, table_a().y, {.clusters = {0, HUGE_VAL, 1, 1, 0, 0, 1, 1}}));
}

TEST_CASE("the likelihood-ratio test sees from the data whether models are nested") {
  for (const Recipe& recipe : {Recipe{.rows = 40}, {.rows = 900, .classes = 3}, {.rows = 40'001}}) {
    const Data data = draw(recipe);
    const auto columns = [&](int from, int to) { return Table(xt::view(data.x, xt::all(), xt::range(from, to))); };
    const xl::Summary larger = xl::summarize(to_csr(columns(1, 5)), data.y);
    const auto test = [&](const Table& x, const xl::FitOptions& fit = {}) {
      return xl::likelihood_ratio_test(xl::summarize(x, data.y, {}, fit), larger).degrees_of_freedom /
             (recipe.classes - 1);
    };
    CHECK(test(columns(3, 5)) == 2);
    CHECK(test(1e9 + 1e3 * (columns(1, 2) - 3 * columns(4, 5))) == 3);
    CHECK_REFUSED("not nested: the first has a column", test(columns(4, 6)));
    CHECK_REFUSED("not nested: the first has a column", test(xt::abs(columns(1, 2))));
    Table altered = columns(1, 3);
    altered(recipe.rows - 1, 1) += 1;
    CHECK_REFUSED("not nested: the first has a column", test(altered));
    CHECK_REFUSED("or an intercept",
                  xl::likelihood_ratio_test(xl::summarize(columns(1, 2), data.y),
                                            xl::summarize(Model({.intercept = false}), columns(1, 5), data.y)));

    // Two rows of one class trade weights, so the totals of the classes are the same.
    std::vector<double> weights(recipe.rows, 1);
    weights[0] = 2;
    weights[static_cast<std::size_t>(std::find(data.y.begin() + 1, data.y.end(), data.y(0)) - data.y.begin())] = 0;
    CHECK_REFUSED("different rows", test(columns(1, 2), {.weights = weights}));
    const std::size_t outputs = recipe.classes == 2 ? 1 : recipe.classes;
    CHECK_REFUSED("offsets differ", test(columns(1, 2), {.offsets = uniforms(recipe.rows * outputs, -1, 1, 5)}));
    // An offset that is a column of the larger model holds that coefficient at 1.
    if (outputs == 1) CHECK(test(columns(1, 4), {.offsets = columns(4, 5)}) == 1);
  }
}

TEST_CASE("polynomials in the calendar year are nested, centred or not") {
  const Data data = draw({.rows = 3000, .columns = 1});
  const auto polynomial = [&](int degree, double centre) {
    Table x = Table::from_shape({data.rows(), static_cast<std::size_t>(degree)});
    for (std::size_t i = 0; i < data.rows(); ++i) {
      for (int power = 1; power <= degree; ++power)
        x(i, power - 1) = std::pow(1990 + static_cast<double>(i % 31) - centre, power);
    }
    return xl::summarize(x, data.y);
  };
  const double expected = xl::likelihood_ratio_test(polynomial(2, 2005), polynomial(3, 2005)).statistic;
  for (const auto& [inner, outer] : {std::pair{0.0, 0.0}, {2005.0, 0.0}, {0.0, 2005.0}})
    CHECK(xl::likelihood_ratio_test(polynomial(2, inner), polynomial(3, outer)).statistic == near(expected, 1e-5, 1));
}

TEST_CASE("text is made printable") { CHECK(xl::printable("a\x1b[2J\x7f\xc2\x9bé\x9b") == "a [2J  é\xef\xbf\xbd"); }

/// y is drawn from the scores -0.5 + x. With `shared`, each cluster of four rows repeats one draw.
Data simulated(Random& random, std::size_t rows, bool shared) {
  Data data{Table::from_shape({rows, 1}), Labels::from_shape({rows})};
  for (std::size_t i = 0; i < rows; ++i) {
    const bool repeats = shared && i % 4 != 0;
    data.x(i, 0) = repeats ? data.x(i - 1, 0) : random.normal();
    data.y(i) = repeats ? data.y(i - 1) : static_cast<int>(random.uniform() < 1 / (1 + std::exp(0.5 - data.x(i, 0))));
  }
  return data;
}

TEST_CASE("95 % intervals cover about 95 %") {
  constexpr int runs = 1500;  // the standard error of a share is then 0.6 points
  std::vector<std::size_t> clusters(800);
  for (std::size_t i = 0; i < clusters.size(); ++i) clusters[i] = i / 4;
  Random random(1);
  std::vector<double> shares(7);
  const auto tally = [&](std::size_t kind, const std::optional<xl::Interval>& interval, double truth) {
    shares[kind] += interval && interval->lower <= truth && truth <= interval->upper ? 1.0 / runs : 0;
  };
  for (int run = 0; run < runs; ++run) {
    const Data data = simulated(random, 200, false);
    const xl::Summary summary = xl::summarize(data.x, data.y, {.profile = true});
    tally(0, summary.terms[1].wald, 1);
    tally(1, summary.terms[1].profile, 1);
    const xl::ProbabilityIntervals at_half = xl::probability_intervals(summary, Table{{0.5}});
    tally(2, xl::Interval{at_half.lower(0, 1), at_half.upper(0, 1)}, 0.5);
    tally(3, xl::summarize(data.x, data.y, {.covariance = Covariance::hc1}).terms[1].wald, 1);
    const Data few = simulated(random, 40, false);
    tally(4, xl::summarize(few.x, few.y, {.firth = true}).terms[1].profile, 1);
    const Data alike = simulated(random, 800, true);
    tally(5, xl::summarize(alike.x, alike.y, {.clusters = clusters}).terms[1].wald, 1);
    tally(6, xl::summarize(alike.x, alike.y).terms[1].wald, 1);
  }
  CHECK(distance(std::span(shares).first(6), std::vector(6, 0.95)) < 0.02);
  CHECK(shares[6] < 0.75);  // ignoring the clusters halves the errors
}

}  // namespace
