#include <cmath>
#include <cstdint>
#include <vector>
#include <xlogistic/io/read_array.hpp>

#include "support/files.hpp"
#include "support/oracle.hpp"

namespace {

using namespace test;

TEST_CASE("the tuned gradient step equals the literal xtensor expression") {
  for (const std::size_t columns : {2U, 30U, 101U}) {
    const Data data = draw({.rows = 1003, .columns = columns});
    const Table x = with_column(data.x, [](std::size_t) { return 1.0; });
    const xt::xtensor<double, 1> y = data.y;
    xt::xtensor<double, 1> w = xt::zeros<double>({columns + 1});
    for (int step = 0; step < 5; ++step) {
      const xt::xtensor<double, 1> h = 1 / (1 + xt::exp(-xt::sum(x * w, {1})));
      w -= 0.001 * xt::sum(xt::view(h - y, xt::all(), xt::newaxis()) * x, {0});
    }
    for (const xl::Simd simd : widths()) {
      Model model;
      model.fit(data.x, data.y, xl::BatchGradientDescent{.learning_rate = 0.001, .iterations = 5},
                {.execution = {.simd = simd}});
      CHECK(distance(model.coefficients(), std::vector<double>(w.begin(), w.end() - 1)) < 1e-13);
      CHECK(model.intercepts()(0) == near(w(columns), 1e-12));
    }
  }
}

/// Two epochs of the textbook's loop, in file order, at the rates 0.05 and 0.025. The intercepts are the last column.
Table literal_sgd(const Data& data, std::size_t outputs, const xl::ModelOptions& options, const xl::FitOptions& fit) {
  const Table x = with_column(data.x, [](std::size_t) { return 1.0; });
  Table w({outputs, data.columns() + 1}, 0.0);
  for (std::size_t n = 0; n < 2 * data.rows(); ++n) {
    const std::size_t i = n % data.rows();
    const double rate = n < data.rows() ? 0.05 : 0.025;
    std::vector<double> odds(outputs);
    double total = outputs == 1 ? 1 : 0;
    for (std::size_t k = 0; k < outputs; ++k) {
      double score = fit.offsets[i * outputs + k];
      for (std::size_t j = 0; j <= data.columns(); ++j) score += w(k, j) * x(i, j);
      total += odds[k] = std::exp(score);
    }
    for (std::size_t k = 0; k < outputs; ++k) {
      const auto target = static_cast<double>(static_cast<std::size_t>(data.y(i)) == (outputs == 1 ? 1 : k));
      for (std::size_t j = 0; j <= data.columns(); ++j) {
        if (j < data.columns()) w(k, j) *= std::pow(1 - rate * options.l2 * options.penalty_factors[j], fit.weights[i]);
        w(k, j) += rate * fit.weights[i] * (target - odds[k] / total) * x(i, j);
      }
    }
  }
  return w;
}

TEST_CASE("SGD equals the literal loop on every storage, with weights, offsets and lazy L2") {
  for (const std::size_t classes : {2U, 5U}) {
    for (const double spread : {0.0, 1.0}) {
      const std::size_t outputs = classes == 2 ? 1 : classes;
      const Data data = draw({.rows = 150, .columns = 45, .classes = classes, .density = 0.3});
      const xl::ModelOptions options{.l2 = 0.2, .penalty_factors = uniforms(45, 1 - spread, 1 + spread, 1)};
      xl::FitOptions fit{.weights = uniforms(150, 0, 2, 2), .offsets = uniforms(150 * outputs, -1, 1, 3)};
      const Table expected = literal_sgd(data, outputs, options, fit);
      const auto check = [&](const auto& x) {
        Model model(options);
        model.fit(x, data.y, xl::SgdAscent{.learning_rate = 0.05, .epochs = 2, .shuffle = false, .decay = 1}, fit);
        CHECK(distance(model.coefficients(), xt::view(expected, xt::all(), xt::range(0, 45))) < 1e-13);
        CHECK(distance(model.intercepts(), xt::view(expected, xt::all(), 45)) < 1e-13);
      };
      for (const xl::Simd simd : widths()) {
        fit.execution.simd = simd;
        check(data.x);
        check(xt::xtensor<double, 2, xt::layout_type::column_major>(data.x));
        check(to_csr(data.x));
      }
    }
  }
}

TEST_CASE("a shuffle and a normal start follow their seeds") {
  const Data data = draw({});
  const auto fitted = [&](std::uint64_t order, std::uint64_t start) {
    Model model;
    model.fit(data.x, data.y, xl::SgdAscent{.epochs = 2, .seed = order}, {.start = xl::Start::normal(start)});
    return model;
  };
  CHECK(distance(fitted(1, 1), fitted(1, 1)) == 0);
  CHECK(distance(fitted(1, 1), fitted(2, 1)) > 0);
  CHECK(distance(fitted(1, 1), fitted(1, 2)) > 0.1);
  const xl::Values drawn = xl::Start::normal(3).values(20'000, 1).coefficients;
  double squares = 0;
  for (const double value : drawn) squares += value * value / 20'000;
  CHECK(squares == near(1, 0.05));
}

TEST_CASE("the history holds the objective of each step, and the callback can cancel") {
  const Data data = draw({.classes = 3});
  const auto check = [&](const auto& solver) {
    Model model({.l2 = 0.01});
    std::vector<double> seen{};
    const xl::FitOptions options{.progress =
                                     [&](const xl::Progress& progress) {
                                       seen.push_back(progress.objective);
                                       return progress.iteration < 2;
                                     },
                                 .record_objective = true};
    const xl::FitReport report = model.fit(data.x, data.y, solver, options);
    CHECK(report.status == xl::Status::cancelled);
    CHECK(report.iterations == 2);
    REQUIRE(report.objective_history.size() == 3);
    CHECK(distance(seen, {report.objective_history[1], report.objective_history[2]}) == 0);
    CHECK(report.objective == near(Oracle(data, model).objective(), 1e-13));
    CHECK(report.objective == near(seen.back(), 1e-15));
  };
  check(xl::SgdAscent{});
  check(xl::BatchGradientDescent{});
  check(xl::Newton{});
  check(xl::Lbfgs{});
  check(xl::ProximalNewton{});
}

TEST_CASE("a rate that overflows is reported, and leaves finite coefficients") {
  const Data data = draw({});
  Model model({.l2 = 1});
  const xl::FitReport report = model.fit(data.x, data.y, xl::BatchGradientDescent{.learning_rate = 10});
  CHECK(report.status == xl::Status::diverged);
  CHECK(report.message.find("Lower the learning rate") != std::string::npos);
  CHECK(distance(model.coefficients(), std::vector<double>(6)) == 0);
}

TEST_CASE("a fixed rate reports separation by unpenalised columns, and only by those") {
  const Table x{{-2}, {-1}, {1}, {2}};
  const std::vector y{0, 0, 1, 1};
  Model lasso({.l1 = 0.05, .intercept = false});
  CHECK(lasso.fit(x, y, xl::AdaGrad{}).status == xl::Status::iteration_limit);
  CHECK(lasso.fit(x, y, xl::AdaGrad{.epochs = 100'000, .tolerance = 1e-6}).converged());
  // The root of σ(-w)/2 + σ(-2w) = 0.05.
  CHECK(lasso.coefficients()(0, 0) == near(2.395, 2e-3));
  CHECK(Model({.l2 = 0.1}).fit(x, y, xl::SgdAscent{}).status == xl::Status::iteration_limit);

  const Table wider = with_column(x, [](std::size_t i) { return i == 1 ? 1.0 : 0.5; });
  const auto check = [&](const auto& solver) {
    CHECK(Model({.l2 = 0.1, .penalty_factors = {0}}).fit(x, y, solver).status == xl::Status::separated);
    const xl::FitReport report = Model({.l2 = 0.1, .penalty_factors = {0, 1}}).fit(wider, y, solver);
    CHECK(report.status == xl::Status::separated);
    CHECK(report.separating_columns == std::vector<std::size_t>{0});
  };
  check(xl::SgdAscent{});
  check(xl::BatchGradientDescent{});
  check(xl::AdaGrad{});
}

/// Starts a textbook solver at `start` with a rate too small to move, so that only its judgement is tested.
bool says_converged(const Data& data, const xl::ModelOptions& options, const Model& start, double tolerance) {
  const xl::BatchGradientDescent still{.learning_rate = 1e-40, .iterations = 1, .tolerance = tolerance};
  return Model(options).fit(data.x, data.y, still, {.start = {start.coefficients(), start.intercepts()}}).converged();
}

TEST_CASE("a textbook solver says converged within its tolerance, and only there") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Data data = draw({.rows = 300, .columns = 5, .classes = 2 + seed % 2, .seed = seed});
    // A near twin that carries a signal, a duplicate, a constant, a year, and a column in tiny units.
    const auto last_column = [&](std::size_t i) {
      const double hint = data.x(i, 4) + data.y(i);
      const double choices[] = {data.x(i, 0) + 1e-6 * hint, data.x(i, 0), 3, 2020 + hint, 1e-9 * hint};
      return choices[seed % 5];
    };
    for (std::size_t i = 0; i < data.rows(); ++i) data.x(i, 4) = last_column(i);
    const xl::ModelOptions options{.l2 = seed % 3 == 0 ? 1e-4 : 0, .intercept = seed % 7 != 0};
    Model best(options);
    const double optimum = best.fit(data.x, data.y, xl::Newton{1e-12}).objective;
    CHECK(says_converged(data, options, best, 1e-7));
    // The best fit without the last column has almost no gradient along a near twin.
    Data without = data;
    transform_column(without.x, 4, 0, 0);
    Model rival(options);
    rival.fit(without.x, data.y);
    const Model shrunk =
        Model::from_coefficients(0.99 * best.coefficients(), 0.99 * best.intercepts(), best.classes(), options);
    for (const Model& start : {rival, shrunk}) {
      const double gap = 1 - optimum / Oracle(data, start).objective();
      if (gap < 1e-8) continue;
      CHECK_FALSE(says_converged(data, options, start, 0.9 * gap));
      CHECK(says_converged(data, options, start, 1.1 * gap));
    }
  }
}

TEST_SUITE("textbook data") {
  TEST_CASE("testSet.txt gives the weights that NumPy gives") {
    const Data data = read_table("textbook/testSet.txt");
    Model model;
    const auto check = [&](const xl::Values& weights, double accuracy, double loss, double tolerance) {
      CHECK(distance({model.intercepts()(0), model.coefficients()(0, 0), model.coefficients()(0, 1)}, weights) <
            tolerance);
      CHECK(model.accuracy(data.x, data.y) == near(accuracy, 1e-12));
      CHECK(model.log_loss(data.x, data.y) == near(loss, 1e-10));
    };
    model.fit(data.x, data.y, xl::BatchGradientDescent{}, {.start = {.coefficients = {1, 1}, .intercepts = {1}}});
    check({4.124143489628, 0.480073292884, -0.616848197034}, 0.96, 0.186222123639, 1e-10);
    model.fit(data.x, data.y, xl::BatchGradientDescent{});
    check({3.905485043700, 0.460943346876, -0.589338948959}, 0.96, 0.194241122102, 1e-10);
    CHECK(model.fit(data.x, data.y).converged());
    check({14.752147437898, 1.253582957691, -2.002672688811}, 0.95, 0.093157605689, 1e-7);
  }

  TEST_CASE("MNIST gives the intercept and norm that NumPy gives") {
    auto images = xl::read_array<std::uint8_t>(data_file("mnist/train-images-idx3-ubyte.gz"));
    images.reshape({60'000, 784});
    const Labels is_zero = xt::equal(xl::read_array<std::uint8_t>(data_file("mnist/train-labels-idx1-ubyte.gz")), 0);
    Model model;
    const auto check = [&](std::size_t epochs, double intercept, double norm) {
      model.fit(xl::scaled(images, 1.0 / 255), is_zero, xl::SgdAscent{.epochs = epochs, .shuffle = false});
      double squares = model.intercepts()(0) * model.intercepts()(0);
      for (const double w : model.coefficients()) squares += w * w;
      CHECK(model.intercepts()(0) == near(intercept, 1e-11));
      CHECK(std::sqrt(squares) == near(norm, 1e-11));
    };
    check(1, -0.5548715105928, 2.528165079926);
    check(20, -2.7205859552105, 5.692713003673);
  }
}

}  // namespace
