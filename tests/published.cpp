// Published fits to public data.

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/terms.hpp"

namespace {

using namespace test;

/// The published figures are rounded to `rounding`.
void check_estimates(const Data& data, const std::vector<double>& published, double deviance, double rounding) {
  Model model;
  const auto check = [&](const xl::FitReport& report) {
    CHECK(report.converged());
    CHECK(std::abs(model.intercepts()(0) - published[0]) < rounding);
    CHECK(distance(model.coefficients(), std::span(published).subspan(1)) < rounding);
    CHECK(2 * static_cast<double>(data.rows()) * report.objective == near(deviance, 1e-8));
  };
  check(model.fit(data.x, data.y));
  check(model.fit(data.x, data.y, xl::Lbfgs{}));
  check(model.fit(to_csr(data.x), data.y));
}

TEST_SUITE("public data") {
  TEST_CASE("admissions match R's glm") {
    const Data data = read_table("tables/binary.csv", {.label = "admit", .categorical = {"rank"}});
    check_estimates(data, {-3.9899791, 0.00226443, 0.8040375, -0.6754429, -1.3402039, -1.5514637}, 458.5174925, 1e-7);
    const xl::Summary summary = xl::summarize(data.x, data.y, {.profile = true});
    CHECK(distance({summary.null_deviance(), summary.aic().value_or(0)}, {499.9765176, 470.5174925}) < 1e-6);
    CHECK(distance(errors(summary), {1.139951, 0.00109400, 0.331819, 0.316490, 0.345306, 0.417832}) < 1e-6);
    CHECK(distance(errors(xl::summarize(data.x, data.y, {.covariance = xl::Covariance::hc0})),
                   {1.136665, 0.00110131, 0.344704, 0.314075, 0.344095, 0.415534}) < 1e-6);
    const std::vector<double> limits = profile_limits(summary);
    CHECK(distance(limits, {-6.2716, -1.7925, 0.000138, 0.004436, 0.1603, 1.4641, -1.3009, -0.0567, -2.0277, -0.6704,
                            -2.4000, -0.7535}) < 1e-4);
    CHECK(distance({limits[2], limits[3]}, {0.000138, 0.004436}) < 1e-6);
  }

  TEST_CASE("South African heart disease matches R's glm") {
    const Data data = read_table("tables/SAheart.csv", {.drop = {"adiposity", "typea"}});
    check_estimates(data, {-4.1295997, 0.0057607, 0.0795256, 0.1847793, 0.9391855, -0.0345434, 0.0006065, 0.0425412},
                    483.174032, 1e-7);
  }

  TEST_CASE("party identification, seven classes, matches Stata") {
    Data data =
        read_table("tables/anes96.csv", {.label = "PID", .features = {"popul", "selfLR", "age", "educ", "income"}});
    for (std::size_t i = 0; i < data.rows(); ++i) data.x(i, 0) = std::log(data.x(i, 0) + 0.1);
    Model model;
    CHECK(model.fit(data.x, data.y).objective * 944 == near(1461.922747, 1e-9));
    const Table& w = model.coefficients();
    CHECK(model.intercepts()(6) - model.intercepts()(0) == near(-12.105751, 2e-7));
    CHECK(distance(xt::row(w, 6) - xt::row(w, 0), {-0.140881, 2.070080, -0.009433, 0.321926, 0.108894}) < 1e-6);
    const xl::Summary summary = xl::summarize(model, data.x, data.y);
    const std::vector<xl::Term> last(summary.terms.end() - 6, summary.terms.end());
    CHECK(distance(figures(last, &xl::Term::estimate),
                   {-12.105751, -0.140881, 2.070080, -0.009433, 0.321926, 0.108894}) < 1e-6);
    CHECK(distance(figures(last, &xl::Term::std_error), {1.059955, 0.042138, 0.143409, 0.008134, 0.091098, 0.025301}) <
          1e-6);
  }

  TEST_CASE("endometrial cancer matches brglm2 and logistf") {
    const Data data = read_table("tables/endometrial.csv");
    const xl::Summary plain = xl::summarize(data.x, data.y, {.names = {"NV", "PI", "EH"}});
    CHECK(plain.term("NV").kind == xl::Estimate::plus_infinity);
    CHECK(distance(estimates(plain), {4.30452, withheld, -0.04218, -2.90261}) < 1e-5);
    CHECK(distance(errors(plain), {1.63730, withheld, 0.04433, 0.84555}) < 1e-5);
    const xl::Summary firth = xl::summarize(data.x, data.y, {.firth = true});
    CHECK(distance(estimates(firth), {3.774560, 2.929273, -0.034752, -2.604164}) < 1e-6);
    CHECK(distance(errors(firth), {1.48869, 1.55076, 0.03958, 0.77602}) < 1e-5);
    CHECK(distance(profile_limits(firth), {1.08254, 7.20928, 0.60972, 7.85463, -0.12446, 0.04046, -4.36518, -1.23272}) <
          1e-5);
  }

  TEST_CASE("titanic matches statsmodels") {
    const Data data =
        read_table("tables/titanic.csv",
                   {.label = "Survived", .features = {"Pclass", "Sex", "Age", "SibSp"}, .categorical = {"Pclass"}});
    CHECK(data.rows() == 714);
    check_estimates(data, {4.334201, -1.414360, -2.652618, -2.627679, -0.044760, -0.380190}, 2 * 318.282287, 1e-6);
  }

  TEST_CASE("wdbc is separated") {
    const Data data = read_table("tables/wdbc.data", {.label = "2", .drop = {"1"}});
    Model model;
    for (const xl::FitReport& report : {model.fit(data.x, data.y, xl::Lbfgs{}), model.fit(data.x, data.y)}) {
      CHECK(report.status == xl::Status::separated);
      CHECK(report.iterations < 100);
    }
    CHECK(model.accuracy(data.x, data.y) == 1);
    const xl::Summary summary = xl::summarize(data.x, data.y);
    CHECK(summary.log_likelihood == 0);
    CHECK(distance(estimates(summary), std::vector(31, withheld)) == 0);
  }

  TEST_CASE("imdb is separated") {
    const xl::Dataset data = xl::read_data(data_file("sparse/imdb.svm.gz"));
    Model model;
    const xl::FitReport report = model.fit(data.X.sparse(), data.y);
    CHECK(report.status == xl::Status::separated);
    CHECK(report.passes < 150);
    CHECK(model.accuracy(data.X.sparse(), data.y) > 0.99);
  }
}

}  // namespace
