#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "support/oracle.hpp"

namespace streaming {
namespace {

using namespace test;

std::vector<int> labels_below(std::size_t count) {
  std::vector<int> labels;
  while (labels.size() < count) labels.push_back(static_cast<int>(labels.size()));
  return labels;
}

xl::Values slice(const xl::Values& values, std::size_t first, std::size_t last) {
  if (values.empty()) return {};
  return std::vector<double>(values.begin() + static_cast<std::ptrdiff_t>(first),
                             values.begin() + static_cast<std::ptrdiff_t>(last));
}

/// As a LIBSVM reader gives it: no wider than its last stored value.
xl::CsrView<double, int> narrowed(const xl::CsrMatrix<double, int>& matrix) {
  const auto x = matrix.view();
  std::size_t width = 0;
  for (std::size_t p = 0; p < x.values().size(); ++p) width = std::max(width, x.column(p) + 1);
  return {x.rows(), width, x.values(), x.indices(), x.offsets()};
}

struct Stream {
  Data data;
  std::size_t classes = 2;
  xl::FitOptions all{};

  [[nodiscard]] std::size_t outputs() const { return classes == 2 ? 1 : classes; }

  /// Rows [first, last) in batches of 0, 1, 2, … rows.
  template <class AnyModel, xl::StreamSolver S>
  void feed(AnyModel& model, const S& solver, bool sparse, std::size_t first = 0, std::size_t last = 150) const {
    for (std::size_t size = 0; first < last; first += size++) {
      std::vector<std::size_t> rows;
      for (std::size_t i = first; i < std::min(last, first + size); ++i) rows.push_back(i);
      const Data batch = take_rows(data, rows);
      xl::FitOptions options = all;
      options.weights = slice(all.weights, first, first + rows.size());
      options.offsets = slice(all.offsets, first * outputs(), (first + rows.size()) * outputs());
      const xl::FitReport report =
          sparse ? model.partial_fit(narrowed(to_csr(batch.x)), batch.y, labels_below(classes), solver, options)
                 : model.partial_fit(batch.x, batch.y, labels_below(classes), solver, options);
      REQUIRE(report.status == xl::Status::iteration_limit);
    }
  }
};

/// Sparse enough that a small batch lists its columns; the first rows use only the first columns.
Stream stream_of(std::size_t classes) {
  Stream stream{draw({.rows = 150, .columns = 90, .classes = classes, .density = 0.06}), classes};
  for (std::size_t i = 0; i < 40; ++i) {
    for (std::size_t j = 2 * i + 5; j < 90; ++j) stream.data.x(i, j) = 0;
  }
  std::vector<double> weights = uniforms(150, 0.1, 2, 2);
  weights[0] = weights[20] = 0;
  stream.all = {.weights = weights, .offsets = uniforms(150 * stream.outputs(), -1, 1, 3)};
  return stream;
}

/// Every coefficient of every row is visited, and none lazily. The intercepts are the last column.
class PlainLoop {
 public:
  PlainLoop(const Stream& stream, xl::ModelOptions options)
      : stream_(stream),
        options_(std::move(options)),
        x_(with_column(stream.data.x, [](std::size_t) { return 1.0; })),
        w_({stream.outputs(), width()}, 0.0) {
    for (std::size_t p = 0; p < stream.all.start.coefficients.size(); ++p)
      w_(p / (width() - 1), p % (width() - 1)) = stream.all.start.coefficients[p];
    start_ = w_;
  }

  void run(const xl::SgdAscent& solver) {
    for (std::size_t i = 0; i < stream_.data.rows(); ++i) {
      const std::vector<double> g = gradient(i);
      const double pace = 1 / (1 + solver.row_decay * seen_);
      for (std::size_t k = 0; k < g.size(); ++k) {
        for (std::size_t j = 0; j < width(); ++j) {
          w_(k, j) *= std::pow(1 - solver.learning_rate * options_.l2 * factor(j), weight(i) * pace);
          w_(k, j) -= solver.learning_rate * pace * g[k] * x_(i, j);
        }
      }
      seen_ += weight(i);
    }
  }

  /// Follow-the-regularised-leader with proximal terms, on the columns divided by their mean sizes.
  void run(const xl::AdaGrad& solver) {
    for (std::size_t i = 0; i < stream_.data.rows(); ++i) {
      if (weight(i) == 0) continue;
      const double length = meet(i);
      minimise(solver);
      const std::vector<double> g = gradient(i);
      for (std::size_t j = 0; j < width(); ++j) {
        if (x_(i, j) == 0) continue;
        const double u = x_(i, j) / size_[j];
        const double before = sigma(j, solver);
        for (const double part : g) squares_[j] += length * std::pow(part * u, 2) / (g.size() == 1 ? 1 : 2);
        for (std::size_t k = 0; k < g.size(); ++k)
          z_(k, j) += g[k] * u - (sigma(j, solver) - before) * (w_(k, j) - start_(k, j)) * size_[j];
      }
      seen_ += weight(i);
    }
    minimise(solver);
  }

  [[nodiscard]] double distance_from(const Model& model) const {
    return std::max(distance(model.coefficients(), xt::view(w_, xt::all(), xt::range(0, width() - 1))),
                    distance(model.intercepts(), xt::view(w_, xt::all(), width() - 1)));
  }
  [[nodiscard]] double loss() const { return loss_; }

 private:
  [[nodiscard]] std::size_t width() const { return x_.shape()[1]; }
  [[nodiscard]] double weight(std::size_t i) const { return stream_.all.weights[i]; }
  [[nodiscard]] double factor(std::size_t j) const {
    return j == width() - 1 ? 0 : options_.penalty_factors.empty() ? 1 : options_.penalty_factors[j];
  }

  [[nodiscard]] double sigma(std::size_t j, const xl::AdaGrad& solver) const {
    return std::sqrt(squares_[j]) / solver.learning_rate;
  }

  /// Brings row i into the mean sizes, and returns its capped squared length.
  double meet(std::size_t i) {
    double length = 0;
    for (std::size_t j = 0; j < width(); ++j) {
      if (x_(i, j) == 0) continue;
      if (++count_[j] == 1) squares_[j] = weight(i) * weight(i);
      size_[j] += (std::abs(x_(i, j)) - size_[j]) / count_[j];
      length += std::min(std::pow(x_(i, j) / size_[j], 2), 1.0);
    }
    return length;
  }

  void minimise(const xl::AdaGrad& solver) {
    for (std::size_t p = 0; p < w_.size(); ++p) {
      const std::size_t j = p % width();
      if (count_[j] == 0) continue;
      const double stiffness = sigma(j, solver) * size_[j] * size_[j];
      const double pull = stiffness * start_.flat(p) - z_.flat(p) * size_[j];
      const double kept = std::max(std::abs(pull) - seen_ * options_.l1 * factor(j), 0.0);
      w_.flat(p) = std::copysign(kept, pull) / (stiffness + seen_ * options_.l2 * factor(j));
    }
  }

  /// weight·(p - y), for each output.
  std::vector<double> gradient(std::size_t i) {
    std::vector<double> g(stream_.outputs());
    double total = g.size() == 1 ? 1 : 0;
    for (std::size_t k = 0; k < g.size(); ++k) {
      double score = stream_.all.offsets[i * g.size() + k];
      for (std::size_t j = 0; j < width(); ++j) score += w_(k, j) * x_(i, j);
      total += g[k] = std::exp(score);
    }
    const auto label = static_cast<std::size_t>(stream_.data.y(i));
    loss_ -= weight(i) * std::log((g.size() > 1 ? g[label] : label == 1 ? g[0] : 1) / total);
    for (std::size_t k = 0; k < g.size(); ++k)
      g[k] = weight(i) * (g[k] / total - (label == (g.size() == 1 ? 1 : k) ? 1 : 0));
    return g;
  }

  const Stream& stream_;
  xl::ModelOptions options_;
  Table x_;
  Table w_;
  Table start_;
  Table z_ = w_;
  std::vector<double> squares_ = std::vector<double>(width());
  std::vector<double> count_ = std::vector<double>(width());
  std::vector<double> size_ = std::vector<double>(width());
  double seen_ = 0;
  double loss_ = 0;
};

constexpr xl::SgdAscent sgd{.learning_rate = 0.1, .epochs = 1, .shuffle = false, .decay = 1, .row_decay = 0.02};
constexpr xl::AdaGrad adagrad{.epochs = 1, .shuffle = false};

template <xl::StreamSolver S>
void check_against_plain_loop(Stream stream, const xl::ModelOptions& options, const S& solver) {
  PlainLoop expected(stream, options);
  expected.run(solver);
  for (const xl::Simd simd : widths()) {
    stream.all.execution.simd = simd;
    Model whole(options);
    whole.fit(stream.data.x, stream.data.y, solver, stream.all);
    CHECK(expected.distance_from(whole) < 1e-11);
    for (const bool sparse : {false, true}) {
      Model model(options);
      stream.feed(model, solver, sparse);
      CHECK(expected.distance_from(model) < 1e-11);
      CHECK(model.stream_state().rows == 150);
      CHECK(model.stream_state().loss == near(expected.loss(), 1e-11));
    }
  }
}

TEST_CASE("batches of any size and width equal one epoch and the plain loop") {
  const xl::Values factors = uniforms(90, 0, 2, 1);
  for (const std::size_t classes : {2U, 5U}) {
    Stream stream = stream_of(classes);
    for (const xl::ModelOptions& options : {xl::ModelOptions{}, {.l2 = 0.1}, {.l2 = 0.1, .penalty_factors = factors}}) {
      check_against_plain_loop(stream, options, sgd);
      check_against_plain_loop(stream, options, adagrad);
    }
    check_against_plain_loop(stream, {.l1 = 0.005}, adagrad);
    stream.all.start.coefficients = uniforms(90 * stream.outputs(), -1, 1, 4);
    check_against_plain_loop(stream, {.l1 = 0.005, .l2 = 0.1, .penalty_factors = factors}, adagrad);
  }
}

TEST_CASE("class weights in a stream are row weights") {
  Stream by_row{stream_of(3).data, 3};
  Stream by_class = by_row;
  by_row.all.weights = xt::where(xt::equal(by_row.data.y, 2), 4.0, 1.0);
  by_class.all.class_weights.by_label = {{2, 4}};
  Model first;
  Model second;
  by_row.feed(first, sgd, false);
  by_class.feed(second, sgd, false);
  CHECK(distance(first, second) == 0);
}

TEST_CASE("AdaGrad does not depend on the units of the columns or of the weights") {
  const Stream plain = stream_of(3);
  Stream scaled = plain;
  for (std::size_t j = 0; j < 90; ++j) transform_column(scaled.data.x, j, std::pow(10, static_cast<int>(j) - 45), 0);
  std::vector<double> weights;
  for (const double weight : plain.all.weights) weights.push_back(1e-7 * weight);
  scaled.all.weights = weights;
  Model first;
  Model second;
  plain.feed(first, adagrad, true);
  scaled.feed(second, adagrad, true);
  CHECK(distance(first.decision_function(plain.data.x), second.decision_function(scaled.data.x)) < 1e-11);
}

TEST_CASE("one pass of the default comes near the optimum, and epochs reach a penalised one") {
  Data data = draw({.rows = 5000, .columns = 10});
  for (std::size_t j = 0; j < 10; ++j) transform_column(data.x, j, std::pow(10, static_cast<int>(j) - 5), 0);
  Model model;
  model.partial_fit(data.x, data.y, {1, 0});
  CHECK(model.log_loss(data.x, data.y) == near(Model().fit(data.x, data.y).objective, 0.01));

  data = draw({.rows = 500, .classes = 3});
  const xl::ModelOptions options{.l1 = 0.03, .l2 = 0.01};
  const double best = Model(options).fit(data.x, data.y).objective;
  model = Model(options);
  CHECK(model.fit(data.x, data.y, xl::AdaGrad{.epochs = 500, .tolerance = 1e-4}).converged());
  CHECK(Oracle(data, model).objective() == near(best, 2e-4));
}

TEST_CASE("one pass comes near the optimum on columns far off centre") {
  for (const std::size_t classes : {2U, 3U}) {
    Data data = draw({.rows = 6000, .columns = 4, .classes = classes, .signal = 1.5});
    // A temperature, a year that starts with a long run of one value, a time stamp and a depth.
    for (std::size_t i = 0; i < data.rows(); ++i) data.x(i, 1) = i < 100 ? 0 : std::round(2 * data.x(i, 1));
    transform_column(data.x, 0, 0.6, 37);
    transform_column(data.x, 1, 1, 2015);
    transform_column(data.x, 2, 1e4, 1.7e9);
    transform_column(data.x, 3, 3, -400);
    for (const xl::ModelOptions& options : {xl::ModelOptions{}, {.l2 = 0.02}, {.l1 = 0.02}}) {
      const double best = Model(options).fit(data.x, data.y).objective;
      Model model(options);
      model.partial_fit(to_csr(data.x), data.y, labels_below(classes));
      CHECK(Oracle(data, model).objective() == near(best, 0.015));
    }
  }
}

/// Three columns of a sparse stream lie off centre, and one of them is now and then 0.
Stream off_centre_stream(std::size_t classes) {
  Stream stream = stream_of(classes);
  const std::vector<double> noise = uniforms(150, -1, 1, 5);
  for (std::size_t i = 0; i < 150; ++i) {
    stream.data.x(i, 1) = i < 30 ? 2020 : std::round(2020 + 3 * noise[149 - i]);
    stream.data.x(i, 40) = -37 + noise[i];
    stream.data.x(i, 89) = i % 7 == 1 ? 0 : 5 + noise[i] * noise[i];
  }
  return stream;
}

/// The same matrix with each row's values in reverse order.
xl::CsrMatrix<double, int> to_unsorted_csr(const Table& x) {
  const auto sorted = to_csr(x);
  const auto view = sorted.view();
  std::vector<double> values(view.values().begin(), view.values().end());
  std::vector<int> indices(view.indices().begin(), view.indices().end());
  const std::vector<int> offsets(view.offsets().begin(), view.offsets().end());
  for (std::size_t i = 0; i < view.rows(); ++i) {
    std::reverse(values.begin() + offsets[i], values.begin() + offsets[i + 1]);
    std::reverse(indices.begin() + offsets[i], indices.begin() + offsets[i + 1]);
  }
  return {view.rows(), view.columns(), values, indices, offsets};
}

TEST_CASE("centring does not depend on the batches, the storage or the order within a row") {
  for (const std::size_t classes : {2U, 3U}) {
    Stream stream = off_centre_stream(classes);
    stream.all.start.coefficients = uniforms(90 * stream.outputs(), -1e-3, 1e-3, 4);
    for (xl::ModelOptions options : {xl::ModelOptions{}, {.l1 = 0.005, .l2 = 0.1}}) {
      options.penalty_factors = uniforms(90, 0, 2, 1);
      Model whole(options);
      whole.fit(stream.data.x, stream.data.y, adagrad, stream.all);
      for (const bool sparse : {false, true}) {
        Model model(options);
        stream.feed(model, adagrad, sparse);
        CHECK(distance(model, whole) < 1e-8);
        CHECK(model.stream_state().accumulators.size() == 91 * (3 + stream.outputs()) + 6);
      }
      Model by_row(options);
      for (std::size_t i = 0; i < 150; ++i) stream.feed(by_row, adagrad, true, i, i + 1);
      CHECK(distance(by_row, whole) < 1e-8);
      Model unsorted(options);
      unsorted.partial_fit(to_unsorted_csr(stream.data.x), stream.data.y, labels_below(classes), stream.all);
      CHECK(distance(unsorted, whole) < 1e-8);
    }
  }
}

TEST_CASE("epochs on centred columns reach the penalised optimum from a start") {
  Data data = draw({.rows = 500, .columns = 3});
  transform_column(data.x, 1, 1, 30);
  const xl::ModelOptions options{.l1 = 0.01, .l2 = 0.05};
  Model best(options);
  best.fit(data.x, data.y);
  xl::FitOptions start;
  start.start.coefficients = {0.3, 0.1, -0.2};
  Model model(options);
  model.fit(data.x, data.y, xl::AdaGrad{.epochs = 300}, start);
  CHECK(Oracle(data, model).objective() == near(Oracle(data, best).objective(), 2e-4));
}

TEST_CASE("a stream that has passed its first rows without centres goes on without them") {
  // Such are the streams in model files of version 1.
  Data data = draw({.rows = 40, .columns = 1});
  transform_column(data.x, 0, 1, 37);
  Model model = Model::from_coefficients({0}, {0}, std::vector{0, 1});
  model.resume({.rows = 50, .weight = 50, .loss = 35, .accumulators = {50, 1850, 5, 0, 50, 50, 5, 0}});
  model.partial_fit(data.x, data.y, {0, 1});
  const std::vector<double> records = model.stream_state().accumulators;
  REQUIRE(records.size() == 8);
  CHECK(records[1] == near(1850 + xt::sum(data.x)(), 1e-12));
}

template <xl::Real Scalar, xl::StreamSolver S>
void check_resumes(const S& solver, const Stream& stream = stream_of(3), std::size_t rows = 20) {
  xl::LogisticRegression<Scalar> first({.l2 = 0.01});
  stream.feed(first, solver, true, 0, rows);
  auto second = xl::LogisticRegression<Scalar>::from_coefficients(first.coefficients(), first.intercepts(),
                                                                  first.classes(), first.options());
  second.resume(first.stream_state());
  stream.feed(first, solver, true, rows);
  stream.feed(second, solver, true, rows);
  CHECK(distance(first.coefficients(), second.coefficients()) == 0);
  CHECK(first.stream_state() == second.stream_state());
}

TEST_CASE("a saved stream resumes bit for bit") {
  check_resumes<double>(sgd);
  check_resumes<double>(adagrad);
  check_resumes<float>(adagrad);
  for (const std::size_t rows : {7U, 40U}) check_resumes<double>(adagrad, off_centre_stream(3), rows);
}

template <xl::StreamSolver S>
void check_survives(const Stream& stream, double l2, const S& solver, std::size_t rows = 100) {
  Model model({.l2 = l2});
  stream.feed(model, solver, true, 0, rows);
  Model untouched = model;
  const auto batch = [&](double last, int label, int column = 7) {
    const xl::CsrMatrix<double, int> x(2, static_cast<std::size_t>(column) + 1, {1, 2, last}, {0, 3, column},
                                       {0, 2, 3});
    return model.partial_fit(x, std::vector{0, label}, labels_below(stream.classes), solver, {.weights = {1, 1e100}});
  };
  CHECK_REFUSED("NaN at row 1, column 7", batch(std::numeric_limits<double>::quiet_NaN(), 1));
  CHECK_REFUSED("infinity at row 1, column 200", batch(std::numeric_limits<double>::infinity(), 1, 200));
  CHECK_REFUSED("label 9 at row 1", batch(1, 9));
  stream.feed(model, solver, true, rows);
  stream.feed(untouched, solver, true, rows);
  CHECK(distance(model, untouched) == 0);
  CHECK(distance(model.decision_function(stream.data.x), untouched.decision_function(stream.data.x)) == 0);
  CHECK(model.stream_state() == untouched.stream_state());
}

TEST_CASE("a bad batch leaves no trace") {
  for (const std::size_t classes : {2U, 3U}) {
    for (const double l2 : {0.0, 0.1}) {
      check_survives(stream_of(classes), l2, sgd);
      check_survives(stream_of(classes), l2, adagrad);
      // The bad batch comes before the centres are chosen, as they are chosen, and afterwards.
      for (const std::size_t rows : {5U, 15U, 100U}) check_survives(off_centre_stream(classes), l2, adagrad, rows);
    }
  }
  Model model;
  const Table x{{1}, {std::numeric_limits<double>::quiet_NaN()}};
  CHECK_REFUSED("NaN at row 1", model.partial_fit(x, std::vector{0, 1}, {0, 1}, {.weights = {1, 0}}));
  CHECK(!model.is_fitted());
}

TEST_CASE("a few unsorted values in a very wide batch are checked, and go to their columns") {
  Model model;
  const auto batch = [&](int last) {
    const xl::CsrMatrix<double, int> x(1, 1000, {1, 2, 4}, {900, 3, last}, {0, 3});
    return model.partial_fit(x, std::vector{1}, {0, 1}, xl::SgdAscent{.learning_rate = 1});
  };
  CHECK_REFUSED("repeats index 900 in row 0", batch(900));
  CHECK(batch(5).objective == near(std::log(2.0), 1e-15));
  std::vector<double> expected(1000);
  expected[900] = 0.5;
  expected[3] = 1;
  expected[5] = 2;
  CHECK(distance(model.coefficients(), expected) == 0);
}

TEST_CASE("without an intercept, a stream leaves the intercepts as they are") {
  const Stream stream = stream_of(2);
  Stream shifted = stream;
  std::vector<double> offsets;
  for (const double offset : stream.all.offsets) offsets.push_back(offset + 2);
  shifted.all.offsets = offsets;
  const auto check = [&](const auto& solver) {
    Model held = Model::from_coefficients(std::vector<double>(90), {2}, std::vector{0, 1}, {.intercept = false});
    Model none({.intercept = false});
    stream.feed(held, solver, true);
    shifted.feed(none, solver, true);
    CHECK(distance(held.coefficients(), none.coefficients()) < 1e-12);
    CHECK(held.intercepts()(0) == 2);
    CHECK(none.intercepts()(0) == 0);
  };
  check(sgd);
  check(adagrad);
}

TEST_CASE("a stream reports divergence") {
  Data data = draw({});
  Model model;
  model.partial_fit(data.x, data.y, {0, 1}, sgd);
  const Model before = model;
  transform_column(data.x, 0, 1e200, 0);
  const xl::FitReport report = model.partial_fit(data.x, data.y, {0, 1}, sgd);
  CHECK(report.status == xl::Status::diverged);
  CHECK(report.message.find("left out") != std::string::npos);
  CHECK(distance(model, before) == 0);
  CHECK(model.stream_state() == before.stream_state());
  transform_column(data.x, 0, 1e-197, 0);
  CHECK(model.partial_fit(data.x, data.y, {0, 1}, sgd).status == xl::Status::diverged);
}

TEST_CASE("what cannot be streamed or resumed is refused") {
  const Data a = table_a();
  CHECK_REFUSED("standardize", Model({.standardize = true}).partial_fit(a.x, a.y, {0, 1}));
  CHECK_REFUSED("bounds", Model({.lower_bounds = {0}}).partial_fit(a.x, a.y, {0, 1}));
  CHECK_REFUSED("bounds", Model({.lower_bounds = {0}}).fit(a.x, a.y, adagrad));
  CHECK_REFUSED("l1", Model({.l1 = 1}).partial_fit(a.x, a.y, {0, 1}, sgd));
  Model model;
  CHECK_REFUSED("balance", model.partial_fit(a.x, a.y, {0, 1}, {.class_weights = {.balanced = true}}));
  CHECK_REFUSED("two or more", model.partial_fit(a.x, a.y, {1, 1}));
  CHECK_REFUSED("not fitted", model.resume({}));
  model.partial_fit(a.x, a.y, {0, 1});
  CHECK_REFUSED("that the model has", model.partial_fit(a.x, a.y, {0, 1, 2}));
  CHECK_REFUSED("2 columns", model.partial_fit(Table({8, 2}, 1.0), a.y, {0, 1}));
  CHECK_REFUSED("began with AdaGrad", model.partial_fit(a.x, a.y, {0, 1}, sgd));

  const auto resume_after = [&](auto damage) {
    xl::StreamState state = model.stream_state();
    damage(state);
    model.resume(state);
  };
  CHECK_REFUSED("needs 8", resume_after([](xl::StreamState& state) { state.accumulators.resize(7); }));
  CHECK_REFUSED("impossible", resume_after([](xl::StreamState& state) { state.accumulators[1] = -1; }));
  CHECK_REFUSED("centre of column 1", resume_after([](xl::StreamState& state) { state.accumulators.at(8) = 1; }));
  CHECK_REFUSED("weight", resume_after([](xl::StreamState& state) { state.weight = -1; }));
  CHECK_REFUSED("other coefficients", resume_after([](xl::StreamState& state) { state.unrounded = {7, 7}; }));

  model.fit(a.x, a.y);
  CHECK(model.stream_state() == xl::StreamState{});
  model.partial_fit(a.x, a.y, {0, 1}, sgd);
  CHECK_REFUSED("began with SgdAscent", model.partial_fit(a.x, a.y, {0, 1}));
}

}  // namespace
}  // namespace streaming
